"""Has the workers of Django's `--parallel` report their own tests.

Django's main process hears of a class's tests only when all have ended, and dies of a failure that cannot be pickled.
"""

from __future__ import annotations

import contextlib
import functools
import io
import multiprocessing
import os
import sys
import traceback
import unittest
from typing import Any, Iterator

from regreen_report import Report, wanted
from regreen_unittest import Observer

RESULT_METHODS = ("startTest", "stopTest", "addSkip", "addUnexpectedSuccess")
ERROR_METHODS = ("addError", "addFailure", "addExpectedFailure", "addSubTest")
ONE_PROCESS_VARIABLES = ("REGREEN_SELECTION", "REGREEN_COVERAGE", "REGREEN_STOP_AT_FAILURE")


def attach() -> None:
    django: Any = sys.modules["django.test.runner"]
    build_suite = django.DiscoverRunner.build_suite

    @functools.wraps(build_suite)
    def build_observable_suite(runner: Any, *arguments: Any, **options: Any) -> Any:
        if wanted() and runner.parallel > 1 and needs_one_process():
            runner.parallel = 1
        return build_suite(runner, *arguments, **options)

    django.DiscoverRunner.build_suite = build_observable_suite
    django.ParallelTestSuite.regreen_observe_workers = observe_workers


def needs_one_process() -> bool:
    """Only a fork inherits the open report."""
    return any(map(os.environ.get, ONE_PROCESS_VARIABLES)) or multiprocessing.get_start_method() != "fork"


@contextlib.contextmanager
def observe_workers(suite: Any, report: Report) -> Iterator[None]:
    """Changes the runner's class in place, since Django sends it to the workers by name."""
    suite.failfast = False
    run = suite.runner_class.run

    def observed_run(runner: Any, tests: unittest.TestSuite) -> Any:
        suite.runner_class.run = run  # a test may use the class too
        observer = Observer(report, unittest.TestResult())
        runner.resultclass = observed_result_class(runner.resultclass, observer)
        try:
            return run(runner, tests)
        finally:
            observer.report_fixture_errors()
            suite.runner_class.run = observed_run

    suite.runner_class.run = observed_run
    try:
        yield
    finally:
        suite.runner_class.run = run


def observed_result_class(base: Any, observer: Observer) -> type:
    """Django's results keep no texts, so each call goes to the observer's plain result too."""
    observer.watch()

    def forward(name: str) -> Any:
        def method(result: Any, test: unittest.TestCase, *details: Any) -> None:
            getattr(observer.result, name)(test, *details)
            if name in ERROR_METHODS:
                add_error(base, result, name, test, details)
            else:
                getattr(base, name)(result, test, *details)

        return method

    methods = {name: forward(name) for name in RESULT_METHODS + ERROR_METHODS}
    # A failed subtest is pickled along with its result, and this class has no name to be found by.
    return type(base.__name__, (base,), {**methods, "__reduce__": lambda _: (base, ())})


def add_error(base: Any, result: Any, name: str, test: unittest.TestCase, details: tuple[Any, ...]) -> None:
    """Sends the main process the text of an error that cannot be pickled, as none can without tblib."""
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # Django's advice on pickling
            getattr(base, name)(result, test, *details)
    except Exception:
        error = Exception("".join(traceback.format_exception(*details[-1])))
        getattr(base, "addFailure" if name == "addSubTest" else name)(result, test, (Exception, error, None))
