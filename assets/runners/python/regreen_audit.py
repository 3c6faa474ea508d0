"""Listens to Python's audit events. A hook cannot be removed and slows every event, so all listeners share one."""

from __future__ import annotations

import _posixsubprocess
import functools
import sys
from types import FrameType
from typing import Any, Callable, Iterator

PROGRAM_EVENTS = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn", "regreen.fork_exec")
# These start programs such as uname and ldconfig, which never run the project's code.
SYSTEM_QUERIES = ("platform", "ctypes.util", "uuid")

_handlers: dict[str, Callable[..., None]] = {}


def listen(handlers: dict[str, Callable[..., None]]) -> None:
    """Replaces the handlers, each of which takes its event's arguments."""
    _install()
    _handlers.clear()
    _handlers.update(handlers)


def on_new_program(action: Callable[[], None]) -> dict[str, Callable[..., None]]:
    """Gives the handlers that call `action` when this process starts a program that might read the project."""

    def handle(*_: object) -> None:
        if not any(frame.f_globals.get("__name__") in SYSTEM_QUERIES for frame in stack()):
            action()

    return dict.fromkeys(PROGRAM_EVENTS, handle)


def stack() -> Iterator[FrameType]:
    frame: FrameType | None = sys._getframe(1)
    while frame:
        yield frame
        frame = frame.f_back


@functools.lru_cache(maxsize=None)
def _install() -> None:
    def dispatch(event: str, arguments: tuple[Any, ...]) -> None:
        if event in _handlers:
            _handlers[event](*arguments)

    # multiprocessing starts Python through this function, which has no audit event.
    fork_exec = _posixsubprocess.fork_exec

    def audited_fork_exec(*arguments: Any) -> int:
        sys.audit("regreen.fork_exec")
        return fork_exec(*arguments)

    _posixsubprocess.fork_exec = audited_fork_exec
    sys.addaudithook(dispatch)
