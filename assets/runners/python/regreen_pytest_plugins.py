"""The pytest plugins that report, select and measure tests."""

from __future__ import annotations

import itertools
import os
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Any, Iterator

import pytest
from regreen_report import Report
from regreen_selection import Selection

if TYPE_CHECKING:
    from regreen_coverage import Coverage

UNINTERRUPTED = {
    "continue_on_collection_errors": True,
    "stepwise": False,
    "usepdb": False,
    "trace": False,
    "looponfail": False,
}
FILTERS = ("keyword", "markexpr", "deselect")


def run_in_one_process(config: pytest.Config) -> None:
    """Turns off xdist, and pytest-cov, whose tracer displaces any other and whose threshold a few tests cannot meet."""
    config.known_args_namespace.no_cov = True
    config.pluginmanager.register(OptionOverride(numprocesses=0, dist="no", distload=False, no_cov=True))


class OptionOverride:
    def __init__(self, **options: object) -> None:
        self.options = options

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> None:
        vars(config.option).update(self.options)


class Selector:
    """Runs only the selected tests."""

    def __init__(self, config: pytest.Config, selection: Selection) -> None:
        self.config = config
        self.selection = selection

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self) -> None:
        # pytest never ignores a path that its command line names.
        self.config.args = [argument for argument in self.config.args if self.is_needed(argument)]

    def is_needed(self, argument: str) -> bool:
        path = os.path.join(self.config.invocation_params.dir, argument.partition("::")[0])
        return not os.path.exists(path) or self.selection.may_have_tests_in(path)

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        items[:] = [item for item in items if self.selection.has_test(path_of(self.config, item.nodeid), item.nodeid)]

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        # The selected tests may belong to a later pytest of the same command.
        if session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK


class FileSelector:
    """Collects only the files of the selected tests."""

    def __init__(self, selection: Selection) -> None:
        self.selection = selection

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self, collection_path: Path) -> bool | None:
        # pytest 7 reaches a package's tests through its __init__.py.
        path = collection_path.parent if collection_path.name == "__init__.py" else collection_path
        return None if self.selection.may_have_tests_in(str(path)) else True


class CoverageObserver:
    """Says which test is running. A fixture that outlives a test belongs to no test."""

    def __init__(self, report: Report, coverage: Coverage) -> None:
        self.report = report
        self.coverage = coverage
        self.finalizing: set[object] = set()

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Iterator[None]:
        self.coverage.begin_test()
        yield
        self.coverage.end_test(self.report, path_of(item.config, item.nodeid), title_of(item.nodeid))

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Iterator[None]:
        if fixturedef.scope == "function":
            yield
            return
        self.coverage.enter_shared_code()
        yield
        self.coverage.leave_shared_code()
        fixturedef.addfinalizer(lambda: self.begin_finalizing(fixturedef))  # the last one added runs first

    def begin_finalizing(self, fixturedef: object) -> None:
        self.finalizing.add(fixturedef)
        self.coverage.enter_shared_code()

    def pytest_fixture_post_finalizer(self, fixturedef: object) -> None:
        if fixturedef in self.finalizing:
            self.finalizing.remove(fixturedef)
            self.coverage.leave_shared_code()


def title_of(nodeid: str) -> str:
    return nodeid.partition("::")[2] or nodeid


def path_of(config: pytest.Config, nodeid: str) -> str:
    return os.path.join(config.rootpath, nodeid.partition("::")[0])


class Observer:
    """Reports each test as it runs."""

    NAME = "regreen-observer"

    def __init__(self, config: pytest.Config, report: Report) -> None:
        self.config = config
        self.report = report
        self.is_filtered = False
        self.serials = itertools.count()
        self.keys: dict[str, str] = defaultdict(self.new_key)
        self.phases: dict[str, list[pytest.TestReport]] = defaultdict(list)

    def new_key(self) -> str:
        return str(next(self.serials))

    def identify(self, nodeid: str) -> dict[str, str]:
        title = title_of(nodeid)
        name = title.partition("[")[0].rpartition("::")[2]
        return {
            "key": self.keys[nodeid],
            "file": path_of(self.config, nodeid),
            "title": title,
            "name": name,
            "selector": nodeid,
        }

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self) -> None:
        option = self.config.option
        vars(option).update(UNINTERRUPTED)
        self.apply_failure_options()
        # The workers of xdist parse the command line afresh.
        given = self.config.invocation_params
        if "--" not in given.args:
            added = (f"--maxfail={option.maxfail}", "--continue-on-collection-errors", f"--tb={option.tbstyle}")
            arguments = (*given.args, *added)
            self.config.invocation_params = type(given)(args=arguments, plugins=given.plugins, dir=given.dir)
        if any(getattr(option, name) for name in FILTERS) or any("::" in argument for argument in self.config.args):
            self.note_filter()

    def note_filter(self) -> None:
        self.is_filtered = True
        self.report.emit("filtered")

    def begin_another_report(self, folder: str) -> None:
        """For a fork that runs tests which its parent has collected."""
        self.report.begin(folder)
        self.apply_failure_options()
        if self.is_filtered:
            self.note_filter()

    def apply_failure_options(self) -> None:
        option = self.config.option
        option.maxfail = int(self.report.stops_at_failure)
        if self.report.stops_at_failure:
            option.tbstyle = "native"  # the other styles parse each file of the traceback, which outlasts most tests
        elif option.tbstyle in ("auto", "line", "no"):
            option.tbstyle = "short"

    def pytest_deselected(self, items: list[pytest.Item]) -> None:
        if items:
            self.note_filter()

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.report.emit("error", file=path_of(self.config, report.nodeid), message=report.longreprtext)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.phases[nodeid] = []
        self.report.emit("begin", **self.identify(nodeid))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.phases[report.nodeid].append(report)
        # Besides the teardown, this lets through the report that xdist makes up for a worker that died.
        if report.when not in ("setup", "call"):
            self.report.emit("end", **self.identify(report.nodeid), **result_of(self.phases.pop(report.nodeid)))
            del self.keys[report.nodeid]

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        # xdist raises an interrupt to stop at a failure.
        if not (self.report.stops_at_failure and excinfo.type.__module__.startswith("xdist.")):
            self.report.emit("error", message=f"pytest was stopped early: {excinfo.exconly()}")

    def pytest_internalerror(self, excrepr: object) -> None:
        self.report.emit("error", message=str(excrepr))


def result_of(phases: list[pytest.TestReport]) -> dict[str, Any]:
    seconds = sum(phase.duration for phase in phases)
    failures = [phase.longreprtext for phase in phases if phase.failed]
    if failures:
        output = phases[-1].capstdout + phases[-1].capstderr
        return {"outcome": "failed", "seconds": seconds, "message": "\n".join(failures), "output": output}
    for phase in phases:
        if hasattr(phase, "wasxfail"):
            return {"outcome": "skipped", "seconds": seconds, "message": f"expected to fail: {phase.wasxfail}"}
        if phase.skipped:
            reason = phase.longrepr[2] if isinstance(phase.longrepr, tuple) else phase.longreprtext
            return {"outcome": "skipped", "seconds": seconds, "message": reason}
    return {"outcome": "passed", "seconds": seconds}
