from forecast import headline


def test_metric():
    assert headline("Bergen", 10) == "Bergen: 10 C"


def test_imperial():
    assert headline("Boston", 10, imperial=True) == "Boston: 50 F"
