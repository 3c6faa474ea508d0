from shapes import area


def test_rectangle():
    assert area(3, 4) == 12


def test_square():
    assert area(5, 5) == 25
