FREE_FROM_CENTS = 5000
FLAT_RATE_CENTS = 495


def shipping_cents(order_cents):
    return 0 if order_cents >= FREE_FROM_CENTS else FLAT_RATE_CENTS
