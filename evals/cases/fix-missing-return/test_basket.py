from basket import total


def test_adds_the_prices():
    assert total([4, 10, 25]) == 39


def test_empty_basket():
    assert total([]) == 0
