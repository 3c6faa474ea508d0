"""Records which of the project's lines each test runs."""

from __future__ import annotations

import sys
import threading
from collections import defaultdict
from os.path import realpath
from types import CodeType, FrameType
from typing import Any, Callable

from regreen_project import ProjectFiles
from regreen_report import Report

# Keeps an event's text below the length at which a report clips it.
LINES_IN_AN_EVENT = 1000
# The ids that sys.monitoring does not set aside for a kind of tool.
FREE_TOOL_IDS = (4, 3)


class Coverage:
    def __init__(self, root: str) -> None:
        self.files = ProjectFiles(root)
        self.outside_tests: set[tuple[str, int]] = set()
        self.test = self.current = self.outside_tests
        self.shared_depth = 0
        self.restart = self.use_monitoring() or self.use_tracing()
        self.restart()

    def record(self, name: str, line: int, frame: FrameType | None) -> None:
        self.current.add((name, line))
        # A module that one test happens to import first is then used by every later test.
        while frame is not None and self.current is not self.outside_tests:
            if frame.f_code.co_name == "_find_and_load":
                self.outside_tests.add((name, line))
                return
            frame = frame.f_back

    def use_monitoring(self) -> Callable[[], None] | None:
        monitoring: Any = getattr(sys, "monitoring", None)
        free = [tool for tool in FREE_TOOL_IDS if monitoring and monitoring.get_tool(tool) is None]
        if not free:
            return None

        def on_line(code: CodeType, line: int) -> object:
            if self.files[code.co_filename]:
                self.record(code.co_filename, line, sys._getframe(1))
            return monitoring.DISABLE

        monitoring.use_tool_id(free[0], "regreen")
        monitoring.register_callback(free[0], monitoring.events.LINE, on_line)
        monitoring.set_events(free[0], monitoring.events.LINE)
        return lambda: monitoring.restart_events()

    def use_tracing(self) -> Callable[[], None]:
        def on_line(frame: FrameType, event: str, _argument: object) -> Any:
            if event == "line" and (frame.f_code.co_filename, frame.f_lineno) not in self.current:
                self.record(frame.f_code.co_filename, frame.f_lineno, frame)
            return on_line

        def on_call(frame: FrameType, _event: str, _argument: object) -> Any:
            return on_line if self.files[frame.f_code.co_filename] else None

        # Called again for each test, since a RecursionError or another tool may have removed the tracer.
        def install() -> None:
            threading.settrace(on_call)
            sys.settrace(on_call)

        return install

    def switch(self) -> None:
        self.current = self.outside_tests if self.shared_depth else self.test
        self.restart()

    def begin_test(self) -> None:
        self.test = set()
        self.switch()

    def end_test(self, report: Report, file: str, title: str) -> None:
        lines, self.test = self.test, self.outside_tests
        self.switch()
        if lines is not self.outside_tests:  # Python 3.12.1 ends a skipped unittest test without beginning it
            self.emit(report, lines, file=file, title=title)

    def enter_shared_code(self) -> None:
        self.shared_depth += 1
        self.switch()

    def leave_shared_code(self) -> None:
        self.shared_depth -= 1
        self.switch()

    def finish(self, report: Report) -> None:
        report.emit("coverage")  # says that coverage was measured, even if no line ran
        self.emit(report, self.outside_tests)
        self.outside_tests.clear()

    def emit(self, report: Report, lines: set[tuple[str, int]], **test: str) -> None:
        by_name = defaultdict(list)
        for name, line in list(lines):  # copied, since a thread may still be running
            if line:  # an empty module has line 0, and code with no line has None
                by_name[name].append(str(line))
        for name, numbers in by_name.items():
            source = realpath(self.files[name])
            for start in range(0, len(numbers), LINES_IN_AN_EVENT):
                report.emit(
                    "coverage", **test, source=source, lines=",".join(numbers[start : start + LINES_IN_AN_EVENT])
                )
