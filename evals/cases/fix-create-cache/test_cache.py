import pytest

from cache import LruCache


def filled():
    cache = LruCache(capacity=2)
    cache.put("a", 10)
    cache.put("b", 20)
    return cache


def test_gives_what_was_put():
    assert filled().get("a") == 10


def test_a_miss_gives_the_default():
    assert filled().get("z") is None
    assert filled().get("z", default=5) == 5


def test_the_oldest_entry_goes_first():
    cache = filled()
    cache.put("c", 30)
    assert cache.keys() == ["b", "c"]


def test_reading_renews_an_entry():
    cache = filled()
    cache.get("a")
    cache.put("c", 30)
    assert cache.keys() == ["a", "c"]


def test_overwriting_renews_an_entry():
    cache = filled()
    cache.put("a", 11)
    assert cache.keys() == ["b", "a"]
    assert cache.get("a") == 11


def test_capacity_must_be_positive():
    with pytest.raises(ValueError):
        LruCache(capacity=0)
