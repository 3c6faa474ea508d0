"""Python imports this at start-up. It attaches a probe to each runner that the program imports."""

from __future__ import annotations

import importlib
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec
from types import ModuleType

TYPE_CHECKING = False  # importing typing would slow the start of every Python process
if TYPE_CHECKING:
    from typing import Sequence

PROBES = {
    "pytest": "regreen_pytest",
    "unittest": "regreen_unittest",
    "django.test.runner": "regreen_django",
    "tox": "regreen_tox",
    "nox": "regreen_nox",
}


class ImportWatcher:
    def find_spec(self, name: str, path: Sequence[str] | None = None, _target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in PROBES else None
        if spec is None or spec.loader is None or (path is None and spec.submodule_search_locations is None):
            return None  # a top-level module that is no package only shares a runner's name
        execute = spec.loader.exec_module

        def execute_and_attach(module: ModuleType) -> None:
            execute(module)
            if module.__name__ == name:
                importlib.import_module(PROBES[name]).attach()

        spec.loader.exec_module = execute_and_attach  # type: ignore[method-assign]
        return spec


def start_coverage(root: str) -> None:
    from regreen_coverage import Coverage
    from regreen_report import Report

    Report.coverage = Coverage(root)


def redirect_editable_installs(original: str, copy: str) -> None:
    """An editable install holds the project's absolute path, and would load the user's files in place of the copy's."""

    def redirected(path: str) -> str:
        return copy + path[len(original) :] if (path + os.sep).startswith(original + os.sep) else path

    sys.path[:] = map(redirected, sys.path)
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):  # setuptools' finder, for a project without a src folder
            mapping: dict[str, str] = getattr(module, "MAPPING", {})
            mapping.update({package: redirected(path) for package, path in mapping.items()})


def run_shadowed_module() -> None:
    """Python imports one sitecustomize only, and the system or the project may have its own."""
    others = [folder for folder in sys.path if not os.path.exists(os.path.join(folder, "regreen_report.py"))]
    spec = PathFinder.find_spec(__name__, others)
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


if "REGREEN_COPY" in os.environ:
    redirect_editable_installs(os.environ["REGREEN_ORIGINAL"], os.environ["REGREEN_COPY"])
if "REGREEN_REPORTS" in os.environ:
    sys.meta_path.insert(0, ImportWatcher())
    if "REGREEN_COVERAGE" in os.environ:
        start_coverage(os.environ["REGREEN_COVERAGE"])
run_shadowed_module()
