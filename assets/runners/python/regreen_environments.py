"""What the probes for tox and nox share. Both run the same tests in several virtual environments."""

from __future__ import annotations

import os
import sys
from typing import Mapping

PROBES_FOLDER = os.path.dirname(os.path.abspath(__file__))


def environment_suffix() -> str:
    """Ends each test's title and selector, since a test may pass in one environment and fail in another."""
    name = os.environ.get("TOX_ENV_NAME") or os.environ.get("NOX_CURRENT_SESSION")
    return f" ({name})" if name else ""


def with_probes(variables: Mapping[str, str | None]) -> dict[str, str | None]:
    """Gives a command's variables, with those that the probes need put back."""
    folders = (variables.get("PYTHONPATH") or "").split(os.pathsep)
    path = os.pathsep.join([PROBES_FOLDER, *(folder for folder in folders if folder not in ("", PROBES_FOLDER))])
    own = {name: value for name, value in os.environ.items() if name.startswith("REGREEN_")}
    return {**variables, **own, "PYTHONPATH": path}


def replace_options(replacements: Mapping[str, list[str]]) -> None:
    """Edits this process's command line, up to the arguments that it passes on."""
    end = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    sys.argv[1:end] = [new for old in sys.argv[1:end] for new in replacements.get(old, [old])]
