"""A pytest plugin for tests that were written for unittest, which runs a mixin only as a part of a TestCase."""

from __future__ import annotations

from unittest import TestCase

import pytest


def has_test_case(cls: type) -> bool:
    return issubclass(cls, TestCase) or any(map(has_test_case, type.__subclasses__(cls)))


def is_mixin(cls: type | None) -> bool:
    return cls is not None and not issubclass(cls, TestCase) and has_test_case(cls)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    items[:] = [item for item in items if not is_mixin(getattr(item, "cls", None))]
