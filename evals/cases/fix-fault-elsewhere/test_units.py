from units import to_fahrenheit


def test_boiling_point():
    assert to_fahrenheit(100) == 212
