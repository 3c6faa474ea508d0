import pytest

from years import is_leap


@pytest.mark.parametrize("year", [1700, 1800, 2100])
def test_most_centuries_are_common(year):
    assert not is_leap(year)


@pytest.mark.parametrize("year", [1600, 2000, 2400])
def test_every_fourth_century_is_leap(year):
    assert is_leap(year)
