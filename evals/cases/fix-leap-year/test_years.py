from years import is_leap


def test_leap_year():
    assert is_leap(2024)


def test_common_year():
    assert not is_leap(2023)


def test_1900_was_a_common_year():
    assert not is_leap(1900)
