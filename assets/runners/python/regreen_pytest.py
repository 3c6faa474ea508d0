"""A pytest plugin that reports each test as it runs. Under xdist, only the controller has it.

PYTEST_DONT_REWRITE, or pytest warns that this module was imported before it could be.
"""

from __future__ import annotations

import itertools
import os
from collections import defaultdict
from typing import Any

import pytest
from regreen_report import Report, wanted

RUN_TO_THE_END = {
    "maxfail": 0,
    "continue_on_collection_errors": True,
    "stepwise": False,
    "usepdb": False,
    "trace": False,
}
FILTERS = ("keyword", "markexpr", "deselect")


def other_plugins() -> list[str]:
    return [name for name in os.environ.get("PYTEST_PLUGINS", "").split(",") if name not in ("", __name__)]


def attach() -> None:
    if wanted():
        os.environ["PYTEST_PLUGINS"] = ",".join([__name__, *other_plugins()])


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """Starts the report before any of the project's code can end the process."""
    os.environ["PYTEST_PLUGINS"] = ",".join(other_plugins())
    if wanted():
        report = Report("pytest")
        early_config.add_cleanup(attach)
        early_config.add_cleanup(report.finish)
        early_config.pluginmanager.register(Observer(early_config, report))


class Observer:
    def __init__(self, config: pytest.Config, report: Report) -> None:
        self.config = config
        self.report = report
        self.serials = itertools.count()
        self.keys: dict[str, str] = defaultdict(self.new_key)
        self.phases: dict[str, list[pytest.TestReport]] = defaultdict(list)

    def new_key(self) -> str:
        return str(next(self.serials))

    def path_of(self, nodeid: str) -> str:
        return os.path.join(self.config.rootpath, nodeid.partition("::")[0])

    def identify(self, nodeid: str) -> dict[str, str]:
        title = nodeid.partition("::")[2] or nodeid
        name = title.partition("[")[0].rpartition("::")[2]
        return {
            "key": self.keys[nodeid],
            "file": self.path_of(nodeid),
            "title": title,
            "name": name,
            "selector": nodeid,
        }

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self) -> None:
        option = self.config.option
        vars(option).update(RUN_TO_THE_END, looponfail=False)
        if option.tbstyle in ("auto", "line", "no"):
            option.tbstyle = "short"
        # The workers of xdist parse the command line afresh.
        given = self.config.invocation_params
        if "--" not in given.args:
            arguments = (*given.args, "--maxfail=0", "--continue-on-collection-errors", f"--tb={option.tbstyle}")
            self.config.invocation_params = type(given)(args=arguments, plugins=given.plugins, dir=given.dir)
        if self.report.only:
            vars(option).update(numprocesses=0, dist="no")
        if any(getattr(option, name) for name in FILTERS) or any("::" in argument for argument in self.config.args):
            self.report.emit("filtered")

    def pytest_deselected(self, items: list[pytest.Item]) -> None:
        if items:
            self.report.emit("filtered")

    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        if self.report.only:
            items[:] = [item for item in items if item.nodeid == self.report.only]

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.report.emit("error", file=self.path_of(report.nodeid), message=report.longreprtext)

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
        self.report.emit("error", message=f"pytest was stopped early: {excinfo.exconly()}")

    def pytest_internalerror(self, excrepr: object) -> None:
        self.report.emit("error", message=str(excrepr))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        # The one test may belong to a later pytest of the same command.
        if self.report.only and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            session.exitstatus = pytest.ExitCode.OK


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
