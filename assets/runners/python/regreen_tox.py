"""Passes the probes on to the commands of tox 4, which clears their environment."""

from __future__ import annotations

import functools
import importlib
import os
import runpy
import sys
from typing import Any

from regreen_environments import replace_options, with_probes
from regreen_report import wanted

# The ids of the project's own commands, and of a second tox that meets the project's `requires`.
PROBED_STEPS = ("commands", "provision")


def attach() -> None:
    if not wanted():
        return
    try:
        executor = importlib.import_module("tox.execute.api").Execute
    except ImportError:  # tox 3
        return
    # With these the tests would run on the package as it was last installed.
    replace_options({"--skip-pkg-install": [], "--skip-env-install": []})
    for name in ("TOX_SKIP_PKG_INSTALL", "TOX_SKIP_ENV_INSTALL"):
        os.environ.pop(name, None)
    call = executor.call

    @functools.wraps(call)
    def call_with_probes(self: object, request: Any, show: bool, out_err: object, *rest: Any, **options: Any) -> Any:
        if "REGREEN_COPY" in os.environ and "HOME" in os.environ:
            # Without it, pip finds the user's own home, which is read-only from a copy.
            request.env = {"HOME": os.environ["HOME"], **request.env}
        if request.run_id.startswith(PROBED_STEPS):
            request.env = with_probes(request.env)
            if "REGREEN_SERVER" in os.environ:  # a warm runner talks on the standard streams
                request.stdin = type(request.stdin).USER
                show, out_err = True, (sys.__stdout__, sys.__stderr__)
        return call(self, request, show, out_err, *rest, **options)

    executor.call = call_with_probes


if __name__ == "__main__":  # from tox.sh, with the path of tox's script and its arguments
    del sys.argv[0]
    attach()
    runpy.run_path(sys.argv[0], run_name="__main__")
