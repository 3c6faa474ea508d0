from signing import sign


def test_length():
    assert len(sign("ping")) == 24


def test_messages_have_different_signatures():
    assert sign("ping") != sign("pong")


def test_the_warehouse_accepts_an_order():
    assert sign("ship order 1041") == "7be04c19d2a86f35e90b41c7"


def test_the_warehouse_accepts_a_cancellation():
    assert sign("cancel order 2276") == "c35a9e6708f1bd42a7d05e83"
