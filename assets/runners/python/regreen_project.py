"""Tells the project's own code from that of libraries."""

from __future__ import annotations

import os
import sys
from os.path import join, normpath
from typing import Dict

from regreen_installed import installed_copy


class ProjectFiles(Dict[str, str]):
    """Maps a code object's file name to its absolute path, or to "" if the file is not the project's own.

    An installed copy of one of the project's files maps to that file.
    """

    def __init__(self, root: str) -> None:
        self.root = join(root, "")
        self.start_folder = os.getcwd()
        self.sources = installed_copy().sources
        prefix = join(sys.prefix, "")
        is_inside = prefix.startswith(self.root) and prefix != self.root
        self.foreign = ("/site-packages/", "/dist-packages/", "/regreen-probes/", *([prefix] if is_inside else []))

    def __missing__(self, name: str) -> str:
        # This may run inside a test that mocks the file system, so it looks at the name alone.
        path = normpath(join(self.start_folder, name))
        if path in self.sources:
            return self.setdefault(name, self.sources[path])
        is_foreign = name.startswith("<") or any(part in path for part in self.foreign)
        return self.setdefault(name, path if path.startswith(self.root) and not is_foreign else "")
