from invoice import Line, summary, total_cents
from money import format_cents


def test_dollars_and_cents():
    assert format_cents(1250) == "$12.50"


def test_cents_have_two_digits():
    assert format_cents(305) == "$3.05"


def test_a_refund_is_negative():
    assert format_cents(-125) == "-$1.25"


def test_quantities_count():
    assert total_cents([Line("Pen", 150, 3), Line("Pad", 420, 1)]) == 870


def test_summary():
    assert summary([Line("Ink", 450, 2)]) == "Total: $9.00"
