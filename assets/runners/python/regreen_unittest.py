"""Reports the tests that unittest's text runner runs, which Django's runner builds on too."""

from __future__ import annotations

import functools
import itertools
import sys
import unittest
from os import getpid
from time import perf_counter
from typing import Any, Callable, Iterator

from regreen_report import Report, wanted
from regreen_selection import Selection

PROBLEM_LISTS = ("errors", "failures", "unexpectedSuccesses", "skipped", "expectedFailures")
FILTERS = ("-k", "--tag", "--exclude-tag")  # the tags are Django's
SERIALS = itertools.count()


class Observer:
    """Reads each test's outcome from what it added to the result's lists."""

    def __init__(self, report: Report, result: unittest.TestResult) -> None:
        self.report = report
        self.result = result
        self.seen = dict.fromkeys(PROBLEM_LISTS, 0)
        self.started = 0.0
        self.key = ""

    def watch(self) -> None:
        result = self.result
        vars(result).update(startTest=then(result.startTest, self.begin), stopTest=then(result.stopTest, self.end))

    def take_new(self, *lists: str) -> list[str]:
        texts = []
        for name in lists:
            entries = getattr(self.result, name)
            for entry in entries[self.seen[name] :]:
                texts.append(f"{entry[0]}\n{entry[1]}" if isinstance(entry, tuple) else "passed unexpectedly")
            self.seen[name] = len(entries)
        return texts

    def report_fixture_errors(self) -> None:
        for message in self.take_new("errors", "failures"):
            self.report.emit("error", message=message)
        self.take_new("skipped")

    def identify(self, test: unittest.TestCase) -> dict[str, str]:
        title = test.id().replace(f"{type(test).__module__}.", "", 1)
        file = file_of(test)
        self.key = self.key or f"{getpid()} {next(SERIALS)}"  # several processes may write to one report
        return {"key": self.key, "file": file, "title": title, "name": title.rpartition(".")[2], "selector": test.id()}

    def begin(self, test: unittest.TestCase) -> None:
        self.report_fixture_errors()
        self.started = perf_counter()
        if not is_load_error(test):
            self.report.emit("begin", **self.identify(test))
            if self.report.coverage:
                self.report.coverage.begin_test()

    def end(self, test: unittest.TestCase) -> None:
        if is_load_error(test):
            self.report_fixture_errors()
            return
        failures = self.take_new("errors", "failures", "unexpectedSuccesses")
        skips = self.take_new("skipped", "expectedFailures")
        outcome = "failed" if failures else "skipped" if skips else "passed"
        message = "\n".join(failures or skips)
        seconds = perf_counter() - self.started
        identity, self.key = self.identify(test), ""
        self.report.emit("end", **identity, outcome=outcome, message=message, seconds=seconds)
        if self.report.coverage:
            self.report.coverage.end_test(self.report, identity["file"], identity["title"])


def is_load_error(test: unittest.TestCase) -> bool:
    return type(test).__module__ == "unittest.loader"


def file_of(test: unittest.TestCase) -> str:
    return getattr(sys.modules.get(type(test).__module__), "__file__", None) or ""


def is_selected(test: unittest.TestCase, selection: Selection) -> bool:
    if is_load_error(test):  # named after the module that failed to load
        return any(f".{test._testMethodName}." in f".{selector}." for selector in selection.files_by_selector)
    return selection.has_test(file_of(test), test.id())


def cases_in(test: unittest.TestSuite | unittest.TestCase) -> Iterator[unittest.TestCase]:
    if isinstance(test, unittest.TestCase):
        yield test
    else:
        for part in test:
            yield from cases_in(part)


def then(first: Callable[[Any], None], second: Callable[[Any], None]) -> Callable[[Any], None]:
    def both(test: unittest.TestCase) -> None:
        first(test)
        second(test)

    return both


def attach() -> None:
    observe_loading()
    observe_running()


def observe_loading() -> None:
    """Loading has its own report, which stays incomplete if a module ends the process as it is imported."""
    load = unittest.TestProgram.createTests

    @functools.wraps(load)
    def observed_load(*arguments: Any, **options: Any) -> None:
        report = Report("unittest") if wanted() else None
        load(*arguments, **options)
        if report:
            report.finish()

    unittest.TestProgram.createTests = observed_load  # type: ignore[method-assign]


def observe_running() -> None:
    run = unittest.TextTestRunner.run

    @functools.wraps(run)
    def observed_run(runner: Any, test: Any) -> Any:
        if not wanted():
            return run(runner, test)
        report = Report("unittest")
        if any(argument.startswith(FILTERS) for argument in sys.argv):
            report.emit("filtered")
        if report.selection:
            test = unittest.TestSuite(case for case in cases_in(test) if is_selected(case, report.selection))
        result = runner._makeResult()
        observer = Observer(report, result)
        observe_workers = getattr(test, "regreen_observe_workers", None)  # see regreen_django
        vars(runner).update(failfast=report.stops_at_failure, _makeResult=lambda: result)
        if observe_workers:
            with observe_workers(report):
                run(runner, test)
        else:
            observer.watch()
            run(runner, test)
            observer.report_fixture_errors()
        del runner._makeResult
        report.finish()
        if report.selection:
            # Python 3.12 exits with 5 after no test, but the selected tests may belong to a later part of the command.
            result.testsRun = max(result.testsRun, 1)
        return result

    unittest.TextTestRunner.run = observed_run  # type: ignore[method-assign,assignment]
