"""Keeps pytest warm. Each run is a fork of one of two processes:

- The base process has loaded pytest and its plugins, but no conftest.py. Its forks import and collect the project.
- The collected process, itself a fork of the base, has collected every test. Its forks go straight to their tests, so
  it is asked first, but it takes only the edits that regreen_swap can apply.
"""

from __future__ import annotations

import atexit
import gc
import math
import os
import random
import sys
import threading
import time
from typing import Any, Iterator

import pytest
from regreen_bytecode import BytecodeCache
from regreen_installed import installed_copy
from regreen_pytest_plugins import Observer, OptionOverride, Selector, path_of, run_in_one_process
from regreen_replace import ReplacedFiles
from regreen_selection import requested_selection
from regreen_server import Channel, Request, Server, flush_streams
from regreen_startup import StartupRecord
from regreen_swap import LoadedCode, NeedsImport, Swap

DECLINED = "declined"
# How many times longer than at start-up a run may take to import and collect.
LOADING_SLOWDOWN_ALLOWED = 3


def serve(config: pytest.Config, folder: str) -> None:
    """Returns only in a fork, which goes on as an ordinary run of pytest."""
    server = Server(folder)
    run_in_one_process(config)
    config.pluginmanager.register(RunControl(server))
    # The other styles parse each file of a traceback, which outlasts most tests.
    config.pluginmanager.register(OptionOverride(tbstyle="native"))
    if not config.known_args_namespace.basetemp:
        # Otherwise each run leaves a temporary folder, which pytest removes only at a normal exit.
        config.pluginmanager.register(OptionOverride(basetemp=f"{folder}/tmp"))
    bytecode = BytecodeCache(folder)
    if sys.dont_write_bytecode:
        bytecode.install()
    imported = imported_files()
    gc.freeze()  # or each fork's first collection copies every page

    started = time.monotonic()
    collected = fork_collected_process(config, server, bytecode)
    if collected is None:
        return
    server.announce(math.ceil(LOADING_SLOWDOWN_ALLOWED * (time.monotonic() - started)))
    while server.client.receive() is not None:
        request = server.read_request()
        if not can_replace_files(request, imported):
            server.reply("unsupported")
            continue
        collected.send("")
        reply: str | None = collected.receive() or DECLINED
        if reply == DECLINED:
            reply = server.fork_run(request)
        if reply is None:
            collected.close()
            server.client.close()
            ReplacedFiles(request.files, server.mark_unsupported).install()
            return
        server.reply(reply)
    os._exit(0)


def can_replace_files(request: Request, imported: set[str]) -> bool:
    installed = installed_copy()
    # A file with no installed copy may be one that the build reads or transforms.
    if installed.sources and not all(map(installed.copies_of, request.sources)):
        return False
    return all(path.endswith(".py") and os.path.isfile(path) and path not in imported for path in request.files)


def imported_files() -> set[str]:
    names = (getattr(module, "__dict__", {}).get("__file__") for module in list(sys.modules.values()))
    return {os.path.realpath(name) for name in names if isinstance(name, str)}


def fork_collected_process(config: pytest.Config, server: Server, bytecode: BytecodeCache) -> Channel | None:
    """Returns None in the fork, and in this process a channel to the fork once that has collected or ended."""
    requests, replies = os.pipe(), os.pipe()
    to_base, to_fork = Channel(requests[0], replies[1]), Channel(replies[0], requests[1])
    child = os.fork()
    if child:
        to_base.close()
        if to_fork.receive() is None:
            os.waitpid(child, 0)  # its clean-up must not overlap a run
        return to_fork
    to_fork.close()
    server.client.close()
    config.pluginmanager.register(CollectedProcess(config, server, to_base, bytecode))
    return None


class RunControl:
    def __init__(self, server: Server) -> None:
        self.server = server

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self) -> None:
        self.server.finish_loading()

    def pytest_runtest_logfinish(self) -> None:
        """Ends a run whose result will be thrown away, now that the current test has cleaned up."""
        if self.server.is_marked_unsupported():
            self.session.shouldfail = "the run needs the edited files on the disk"

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        self.session = session


class CollectedProcess:
    def __init__(self, config: pytest.Config, server: Server, base: Channel, bytecode: BytecodeCache) -> None:
        self.config = config
        self.server = server
        self.base = base
        self.bytecode = bytecode
        bytecode.is_filling = True
        self.broken_paths: list[str] = []
        self.is_run = False
        # Collecting belongs to no run, so its report goes elsewhere.
        self.reports_folder = os.environ["REGREEN_REPORTS"]
        os.environ["REGREEN_REPORTS"] = server.folder
        self.startup = StartupRecord(os.environ["REGREEN_ROOT"])
        self.startup.start()

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self.broken_paths.append(path_of(self.config, report.nodeid))

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Iterator[None]:
        self.startup.stop()
        self.bytecode.is_filling = False  # a run may be killed halfway through a write
        if not self.startup.can_fork or self.project_hooks_session_finish():
            self.base.close()
            pytest.exit("each run will collect its own tests")  # lets the project's hooks clean up
        random_state = random.getstate()
        request, swap = self.await_run()
        random.setstate(random_state)  # a fork is seeded afresh, but the project may have chosen a seed
        self.prepare_run(session)
        swap.apply()
        ReplacedFiles(request.files, self.server.mark_unsupported).install()
        yield

    def project_hooks_session_finish(self) -> bool:
        """Such a hook may change the exit status, and a fork of this process does not call it."""
        hooks = (
            getattr(hook.function, "__code__", None) for hook in self.config.hook.pytest_sessionfinish.get_hookimpls()
        )
        return any(code and self.startup.project[code.co_filename] for code in hooks)

    def await_run(self) -> tuple[Request, Swap]:
        """Returns only in a fork."""
        loaded = LoadedCode(self.startup)
        gc.freeze()
        self.base.send("ready")
        while self.base.receive() is not None:
            request = self.server.read_request()
            try:
                self.check_collection(request)
                swap = loaded.plan_swap(request.files)
            except NeedsImport:
                self.base.send(DECLINED)
                continue
            reply = self.server.fork_run(request)
            if reply is None:
                self.base.close()
                return request, swap
            self.base.send(reply)
        os._exit(0)

    def check_collection(self, request: Request) -> None:
        """A run that includes a file that failed to load has to report that failure."""
        if self.broken_paths:
            selection = requested_selection(request.environment)
            if not selection or any(map(selection.may_have_tests_in, self.broken_paths)):
                raise NeedsImport

    def prepare_run(self, session: pytest.Session) -> None:
        self.is_run = True
        atexit._clear()  # what start-up registered would clean up for later runs too
        self.startup.rewind_files()
        capture: Any = self.config.pluginmanager.get_plugin("capturemanager")
        if capture:
            capture.read_global_capture()  # drops what a killed run left
        self.observer.begin_another_report(self.reports_folder)
        selection = self.observer.report.selection
        if selection:
            Selector(self.config, selection).pytest_collection_modifyitems(session.items)
        session.testscollected = len(session.items)
        session.testsfailed = 0

    @property
    def observer(self) -> Observer:
        observer: Any = self.config.pluginmanager.get_plugin(Observer.NAME)
        return observer  # type: ignore[no-any-return]

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Iterator[None]:
        if self.is_run:
            self.end_run(session)
        yield

    def end_run(self, session: pytest.Session) -> None:
        """Undoes what the tests set up, but not what start-up did."""
        status: int = pytest.ExitCode.INTERNAL_ERROR
        try:
            runner: Any = self.config.pluginmanager.get_plugin("runner")
            runner.pytest_sessionfinish(session)
            selection = self.observer.report.selection
            if selection:
                Selector(self.config, selection).pytest_sessionfinish(session)
            self.observer.report.finish()
            threading._shutdown()  # type: ignore[attr-defined]
            atexit._run_exitfuncs()
            flush_streams()
            status = session.exitstatus
        finally:
            os._exit(status)
