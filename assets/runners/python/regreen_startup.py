"""Records what the project's code does while pytest imports and collects it."""

from __future__ import annotations

import contextlib
import os
import stat
import sys
import threading
from collections import defaultdict
from os.path import realpath
from types import CodeType, FrameType

from regreen_audit import listen, on_new_program, stack
from regreen_project import ProjectFiles

# What these events set up outside the process would be shared by all its forks.
OUTSIDE_EVENTS = ("tempfile.mkdtemp", "tempfile.mkstemp", "shutil.rmtree", "os.remove", "socket.connect", "os.fork")


class StartupRecord:
    def __init__(self, root: str) -> None:
        self.project = ProjectFiles(root)
        self.modules: dict[str, list[CodeType]] = defaultdict(list)  # the code that each file was run with
        self.called: set[int] = set()  # the ids of code objects
        self.inspected: set[str] = set()  # files whose text was read, or whose code was copied
        self.can_fork = True  # whether a fork behaves like a process that has just started up
        self.offsets: dict[int, int] = {}  # of open files, by descriptor
        self.descriptors_before = open_descriptors()

    def start(self) -> None:
        listen(
            {
                "exec": self.on_exec,
                "open": self.on_open,
                "code.__new__": self.on_new_code,
                "sqlite3.connect": self.on_database,
                **dict.fromkeys(OUTSIDE_EVENTS, self.on_outside_effect),
                **on_new_program(self.on_outside_effect),
            }
        )
        threading.settrace(self.on_call)
        sys.settrace(self.on_call)

    def stop(self) -> None:
        saw_every_call = sys.gettrace() == self.on_call
        sys.settrace(None)
        threading.settrace(None)  # type: ignore[arg-type,unused-ignore]
        listen({})
        self.can_fork &= saw_every_call and threading.active_count() == 1
        for descriptor, mode in open_descriptors().items():
            if stat.S_ISREG(mode):
                self.offsets[descriptor] = os.lseek(descriptor, 0, os.SEEK_CUR)
            elif descriptor not in self.descriptors_before and not stat.S_ISCHR(mode):
                self.can_fork = False  # a socket or a pipe

    def rewind_files(self) -> None:
        """Forks share each open file's position."""
        for descriptor, offset in self.offsets.items():
            os.lseek(descriptor, offset, os.SEEK_SET)

    def on_call(self, frame: FrameType, _event: str, _argument: object) -> None:
        self.called.add(id(frame.f_code))

    def on_exec(self, code: object) -> None:
        if isinstance(code, CodeType) and self.project[code.co_filename]:
            self.modules[realpath(code.co_filename)].append(code)

    def on_new_code(self, _bytecode: bytes, file: str, *_: object) -> None:
        # Before Python 3.10, reading a .pyc file raises this event too.
        if self.project[file] and not any(map(reads_no_function_body, stack())):
            self.inspected.add(realpath(file))

    def on_open(self, file: str | bytes | int, _mode: object, flags: int) -> None:
        path = "" if isinstance(file, int) else os.fsdecode(file)
        if flags & (os.O_WRONLY | os.O_RDWR):
            if path not in ("", os.devnull) and ".pyc" not in path and not flags & os.O_APPEND:
                self.on_outside_effect()
        elif path.endswith(".py") and self.project[path] and not any(map(reads_no_function_body, stack())):
            self.inspected.add(realpath(path))

    def on_database(self, name: object) -> None:
        if name != ":memory:":
            self.on_outside_effect()

    def on_outside_effect(self, *_: object) -> None:
        # pytest's own files, such as those that capture output, do no harm.
        if any(self.project[frame.f_code.co_filename] for frame in stack()):
            self.can_fork = False


def reads_no_function_body(frame: FrameType) -> bool:
    """An import is recorded by its code, and doctest reads a file only to number the examples' lines."""
    module = frame.f_globals.get("__name__")
    return module == "doctest" or (module == "importlib._bootstrap_external" and frame.f_code.co_name == "get_code")


def open_descriptors() -> dict[int, int]:
    """Gives each descriptor's file mode."""
    modes = {}
    for descriptor in map(int, os.listdir("/dev/fd")):
        with contextlib.suppress(OSError):  # the descriptor that listed the folder
            modes[descriptor] = os.fstat(descriptor).st_mode
    return modes
