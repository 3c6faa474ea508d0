from collections import namedtuple

from money import format_cents

Line = namedtuple("Line", "name unit_cents quantity")


def total_cents(lines):
    return sum(line.unit_cents for line in lines)


def summary(lines):
    return f"Total: {format_cents(total_cents(lines))}"
