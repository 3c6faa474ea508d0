import pytest

from versions import sort_versions


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        ("0.4.9", "0.4.12"),
        ("4.2.0", "4.2.1-dev"),
        ("4.2.0-rc.9", "4.2.0-rc.10"),
        ("4.2.0-dev.7", "4.2.0-rc.1"),
        ("4.2.0-rc.7", "4.2.0-rc.final"),
        ("4.2.0-rc", "4.2.0-rc.1"),
        ("4.2.0-pre-release", "4.2.0"),
        ("4.2.0-rc.1", "4.2.0+x86-64"),
    ],
)
def test_order(older, newer):
    assert sort_versions([newer, older]) == [older, newer]


def test_builds_keep_their_order():
    assert sort_versions(["4.2.0+mac", "4.2.0", "4.2.0+linux"]) == ["4.2.0+mac", "4.2.0", "4.2.0+linux"]
