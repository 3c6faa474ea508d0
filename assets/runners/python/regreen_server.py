"""The warm runner's protocol, which docs/runners.md describes, and the fork in which each run happens."""

from __future__ import annotations

import contextlib
import mmap
import os
import select
import signal
import sys

from regreen_selection import read_pairs, with_copies

# Reads the id of each run's process group, and kills the latest if the server dies during that run.
WATCHDOG = 'while read -r line; do group=$line; done; [ -z "$group" ] || kill -s KILL -- "-$group"'


class Request:
    def __init__(self, path: str) -> None:
        fields = {os.fsdecode(name): value for name, value in read_pairs(path)}
        self.seconds = float(fields["seconds"])
        self.environment = {
            "REGREEN_SELECTION": os.fsdecode(fields["selection"]),
            "REGREEN_STOP_AT_FAILURE": os.fsdecode(fields["stop_at_failure"]),
        }
        self.sources = {os.path.realpath(name): text for name, text in fields.items() if os.path.isabs(name)}
        self.files = {path: text for source, text in self.sources.items() for path in with_copies(source)}


class Channel:
    """Exchanges lines with another process, with one line in flight at most."""

    def __init__(self, incoming: int, outgoing: int) -> None:
        self.incoming = incoming
        self.outgoing = outgoing

    def send(self, line: str) -> None:
        with contextlib.suppress(BrokenPipeError):  # the next receive() tells
            os.write(self.outgoing, f"{line}\n".encode())

    def receive(self) -> str | None:
        """Gives None once the other process has ended."""
        data = os.read(self.incoming, 4096)
        return data.decode().strip() if data else None

    def close(self) -> None:
        os.close(self.incoming)
        os.close(self.outgoing)


class Server:
    """Takes over the standard streams: from here on, what the process prints goes to the file `output`."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        flush_streams()
        self.client = Channel(os.dup(0), os.dup(1))
        redirect(os.devnull, os.O_RDONLY, 0)
        redirect(f"{folder}/output", os.O_WRONLY | os.O_APPEND | os.O_CREAT, 1, 2)
        self.watchdog = start_watchdog()
        self.seconds_to_load = 0
        self.loading: int | None = None  # a pipe that a run holds open until its tests start
        self.unsupported = mmap.mmap(-1, 1)  # shared with every fork

    def reply(self, text: str) -> None:
        self.client.send(f"\nregreen: reply {text}")

    def announce(self, seconds_to_load: int) -> None:
        self.seconds_to_load = seconds_to_load
        self.reply(f"ready {seconds_to_load}")

    def finish_loading(self) -> None:
        if self.loading is not None:
            os.close(self.loading)
        self.loading = None

    def read_request(self) -> Request:
        return Request(f"{self.folder}/request")

    def mark_unsupported(self) -> None:
        self.unsupported[0] = 1

    def is_marked_unsupported(self) -> bool:
        return bool(self.unsupported[0])

    def fork_run(self, request: Request) -> str | None:
        """Returns None in the fork, and the reply in this process when the fork has ended."""
        self.unsupported[0] = 0
        flush_streams()
        os.truncate(f"{self.folder}/output", 0)
        loaded, self.loading = os.pipe()
        child = os.fork()
        if child == 0:
            os.close(loaded)
            os.setpgid(0, 0)
            os.write(self.watchdog, b"%d\n" % os.getpid())
            os.close(self.watchdog)
            os.environ.update(request.environment)
            return None
        with contextlib.suppress(OSError):
            os.setpgid(child, child)  # the time limit may pass before the child has run at all
        self.finish_loading()
        select.select([loaded], [], [], self.seconds_to_load)
        os.close(loaded)
        reply = wait_for_group(child, request.seconds)
        os.write(self.watchdog, b"\n")
        return "unsupported" if self.is_marked_unsupported() else reply


def flush_streams() -> None:
    for stream in (sys.__stdout__, sys.__stderr__):
        if stream and not stream.closed:
            stream.flush()


def redirect(path: str, flags: int, *descriptors: int) -> None:
    file = os.open(path, flags, 0o600)
    for descriptor in descriptors:
        os.dup2(file, descriptor)
    os.close(file)


def start_watchdog() -> int:
    reading, writing = os.pipe()
    actions = [(os.POSIX_SPAWN_DUP2, reading, 0)]
    os.posix_spawn("/bin/sh", ["sh", "-c", WATCHDOG], os.environ, file_actions=actions, setpgroup=0)
    os.close(reading)
    return writing


def kill_group(leader: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)


def wait_for_group(leader: int, seconds: float) -> str:
    timed_out = False

    def on_alarm(*_: object) -> None:
        nonlocal timed_out
        timed_out = True
        kill_group(leader)

    previous = signal.signal(signal.SIGALRM, on_alarm)
    signal.setitimer(signal.ITIMER_REAL, max(seconds, 0.001))
    _, status = os.waitpid(leader, 0)
    signal.setitimer(signal.ITIMER_REAL, 0)
    signal.signal(signal.SIGALRM, previous)
    kill_group(leader)
    if timed_out:
        return "timeout"
    return f"exit {128 + os.WTERMSIG(status) if os.WIFSIGNALED(status) else os.WEXITSTATUS(status)}"
