"""Writes the events that docs/runners.md describes."""

from __future__ import annotations

import os

# Tests may replace any of these with a mock, or the whole file system with a fake.
from json import dumps
from os import write
from typing import TYPE_CHECKING

from regreen_environments import environment_suffix
from regreen_installed import installed_copy
from regreen_selection import requested_selection

if TYPE_CHECKING:
    from regreen_coverage import Coverage

KEPT_AT_EACH_END = 8000
ASKING_VARIABLES = ("REGREEN_REPORTS", "GTEST_OUTPUT")


def clip(value: object) -> object:
    if not isinstance(value, str):
        return value
    if len(value) > 2 * KEPT_AT_EACH_END:
        value = f"{value[:KEPT_AT_EACH_END]} [...] {value[-KEPT_AT_EACH_END:]}"
    return value.encode(errors="replace").decode()


def wanted() -> bool:
    return "REGREEN_REPORTS" in os.environ


class Report:
    """While a report is open, runners that the tests start write no report."""

    coverage: Coverage | None = None  # measured from the start of the process, for all its reports

    def __init__(self, runner: str) -> None:
        if os.environ.get("REGREEN_ONLY_RUNNER", runner) != runner:
            os._exit(0)
        self.runner = runner
        self._suffix = environment_suffix()
        self._installed = installed_copy()
        self._taken = {name: os.environ.pop(name) for name in ASKING_VARIABLES if name in os.environ}
        self.begin(self._taken["REGREEN_REPORTS"])

    def begin(self, folder: str) -> None:
        self.selection = requested_selection(os.environ)
        self.stops_at_failure = bool(os.environ.get("REGREEN_STOP_AT_FAILURE"))
        self._descriptor = create_next_file(folder)
        self.emit("start", runner=self.runner)

    def emit(self, event: str, **fields: object) -> None:
        line = dumps({"event": event, **{name: clip(self._translate(name, value)) for name, value in fields.items()}})
        write(self._descriptor, f"{line}\n".encode())

    def _translate(self, name: str, value: object) -> object:
        """Names the project's files in place of their installed copies, and the environment that a test ran in."""
        if not isinstance(value, str):
            return value
        if name in ("title", "selector"):
            return value + self._suffix
        if name == "file":
            return self._installed.source_of(value)
        return self._installed.with_source_paths(value) if name == "message" else value

    def finish(self) -> None:
        if self.coverage:
            self.coverage.finish(self)
        self.emit("finish")
        os.close(self._descriptor)
        os.environ.update(self._taken)


def create_next_file(folder: str) -> int:
    number = len(os.listdir(folder))
    while True:
        try:
            return os.open(f"{folder}/{number}.events", os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_EXCL)
        except FileExistsError:
            number += 1
