"""Ties the files of an installed copy of the project, such as tox and nox test, to the files that they came from."""

from __future__ import annotations

import contextlib
import functools
import os
import re
import sys
from collections import defaultdict
from os.path import basename, commonprefix, exists, join, realpath
from typing import Iterator

PACKAGE_FOLDERS = ("site-packages", "dist-packages")
FOLDERS_WITHOUT_SOURCES = ("node_modules", "__pycache__", *PACKAGE_FOLDERS)
INSTALLED_PATH = re.compile(r"""[^\s"'(]*/(?:site|dist)-packages/([^\s"':]+\.py)\b""")


class InstalledCopy:
    """A file counts as a copy only if it has the same bytes as its source, so that their line numbers agree."""

    def __init__(self, root: str) -> None:
        self.sources: dict[str, str] = {}  # by the path of the copy
        self.by_module_path: dict[str, str] = {}  # by the path of the copy below its site-packages
        installed = list(locally_built_files()) if root else []
        namesakes = files_by_name(root) if installed else {}
        for folder, name in installed:
            copy = join(folder, name)
            text = read(copy)
            same = [path for path in namesakes.get(basename(name), []) if text and read(path) == text]
            if same:
                source = max(same, key=functools.partial(likelihood, root, name))
                self.sources[copy] = self.sources[realpath(copy)] = self.by_module_path[name] = source

    def source_of(self, path: str) -> str:
        return self.sources.get(os.path.normpath(path), path)

    def copies_of(self, source: str) -> list[str]:
        return [copy for copy, path in self.sources.items() if path == source]

    def with_source_paths(self, text: str) -> str:
        if not self.sources:
            return text
        for copy, source in self.sources.items():  # the pattern would miss the part of a path before a space
            if " " in copy:
                text = text.replace(copy, source)
        return INSTALLED_PATH.sub(lambda found: self.by_module_path.get(found[1], found[0]), text)


@functools.lru_cache(maxsize=None)
def installed_copy() -> InstalledCopy:
    """The first call reads files, so it has to come before any test can mock the file system."""
    root = os.environ.get("REGREEN_ROOT")
    return InstalledCopy(realpath(root) if root else "")


def read(path: str) -> bytes:
    with contextlib.suppress(OSError), open(path, "rb") as file:
        return file.read()
    return b""


def locally_built_files() -> Iterator[tuple[str, str]]:
    """Gives the folder and the path below it of each module that was installed from a local folder or archive."""
    for folder in sys.path:
        if basename(folder) not in PACKAGE_FOLDERS or not os.access(folder, os.R_OK):
            continue
        for record in (join(folder, name) for name in os.listdir(folder) if name.endswith(".dist-info")):
            origin = read(join(record, "direct_url.json"))
            # Conda's packages name the folder in which they were built.
            if b'"file:' in origin and read(join(record, "INSTALLER")).strip() != b"conda":
                names = re.findall(r'(?m)^"?(\w.*\.py)"?,', os.fsdecode(read(join(record, "RECORD"))))
                yield from ((folder, name) for name in names if not name.startswith("__editable__"))


def files_by_name(root: str) -> dict[str, list[str]]:
    paths = defaultdict(list)
    for folder, below, names in os.walk(root):
        below[:] = sorted(name for name in below if may_hold_sources(folder, name))
        for name in names:
            if name.endswith(".py"):
                paths[name].append(realpath(join(folder, name)))
    return paths


def may_hold_sources(parent: str, name: str) -> bool:
    return not (name.startswith(".") or name in FOLDERS_WITHOUT_SOURCES or exists(join(parent, name, "pyvenv.cfg")))


def likelihood(root: str, module_path: str, source: str) -> tuple[bool, int, int]:
    """Ranks files with the same text. setuptools leaves one in build/lib."""
    shared_ending = commonprefix([f"/{module_path}"[::-1], source[::-1]])
    return "/build/lib" not in source[len(root) :], shared_ending.count("/"), -len(source)
