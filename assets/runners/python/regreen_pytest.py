"""The pytest plugin that sets up what regreen has asked for. Under xdist, only the controller loads it.

PYTEST_DONT_REWRITE, or pytest warns that this module was imported before it could be.
"""

from __future__ import annotations

import os
from typing import Iterator

import pytest
from regreen_pytest_plugins import CoverageObserver, FileSelector, Observer, Selector, run_in_one_process
from regreen_report import Report, wanted


def other_plugins() -> list[str]:
    return [name for name in os.environ.get("PYTEST_PLUGINS", "").split(",") if name not in ("", __name__)]


def attach() -> None:
    if wanted():
        os.environ["PYTEST_PLUGINS"] = ",".join([__name__, *other_plugins()])


@pytest.hookimpl(hookwrapper=True, tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> Iterator[None]:
    """Runs before pytest captures the standard streams, and before any conftest.py can end the process."""
    os.environ["PYTEST_PLUGINS"] = ",".join(other_plugins())
    if wanted():
        if "REGREEN_SERVER" in os.environ:
            from regreen_pytest_server import serve

            serve(early_config, os.environ.pop("REGREEN_SERVER"))
        start_report(early_config)
    yield


def start_report(config: pytest.Config) -> None:
    report = Report("pytest")
    config.add_cleanup(attach)
    config.add_cleanup(report.finish)
    config.pluginmanager.register(Observer(config, report), Observer.NAME)
    if "REGREEN_WITHOUT_MIXINS" in os.environ:
        run_in_one_process(config)
        config.pluginmanager.import_plugin("regreen_mixins")
    if report.selection or report.coverage:
        run_in_one_process(config)
    if report.coverage:
        report.coverage.restart()
        config.pluginmanager.register(CoverageObserver(report, report.coverage))
    if report.selection:
        config.pluginmanager.register(Selector(config, report.selection))
        if hasattr(pytest, "version_tuple"):  # since pytest 7, as is the hook's argument
            config.pluginmanager.register(FileSelector(report.selection))
