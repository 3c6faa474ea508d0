def price_tag(name, price):
    return "%s: $%.2f" % (name, price)


def discount(percent):
    return "%d%% off" % percent
