from units import to_fahrenheit


def headline(town, celsius, imperial=False):
    if imperial:
        return f"{town}: {to_fahrenheit(celsius):.0f} F"
    return f"{town}: {celsius:.0f} C"
