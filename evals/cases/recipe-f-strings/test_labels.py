from labels import discount, price_tag


def test_price_tag():
    assert price_tag("Tea", 3.5) == "Tea: $3.50"


def test_discount():
    assert discount(15) == "15% off"
