import pytest

from formula import evaluate


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2 + 3 * 4", 14),
        ("(2 + 3) * 4", 20),
        ("20 - 5 - 3", 12),
        ("20 - 5 + 3", 18),
        ("48 / 4 / 2", 6),
        ("2 ^ 3 ^ 2", 512),
        ("-3 ^ 2", -9),
        ("(-3) ^ 2", 9),
        ("2 ^ -2", 0.25),
        ("5 * -3", -15),
    ],
)
def test_value(text, value):
    assert evaluate(text) == value


@pytest.mark.parametrize("text", ["", "4 +", "(4 + 5", "4 + 5)", "4 5", "4 * x"])
def test_malformed(text):
    with pytest.raises(ValueError):
        evaluate(text)
