"""Passes the probes on to the commands of a nox session, which may give them variables of its own."""

from __future__ import annotations

import functools
import importlib
from typing import Any

from regreen_environments import replace_options, with_probes
from regreen_report import wanted


def attach() -> None:
    if not wanted():
        return
    # With these the tests would run on the package as it was last installed.
    replace_options({"-R": ["-r"], "--no-install": []})
    command: Any = importlib.import_module("nox.command")
    run = command.run

    @functools.wraps(run)
    def run_with_probes(*arguments: Any, env: dict[str, str | None] | None = None, **options: Any) -> Any:
        return run(*arguments, env=env and with_probes(env), **options)

    command.run = run_with_probes
