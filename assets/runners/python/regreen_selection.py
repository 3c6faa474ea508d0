"""The tests that regreen asks a runner to run."""

from __future__ import annotations

import os
from collections import defaultdict
from typing import Mapping

from regreen_environments import environment_suffix
from regreen_installed import installed_copy


def read_pairs(path: str) -> list[tuple[bytes, bytes]]:
    """Reads a file in which each field ends with a NUL byte."""
    with open(path, "rb") as file:
        fields = file.read().split(b"\0")
    return list(zip(fields[::2], fields[1::2]))


def with_copies(source: str) -> list[str]:
    return [source, *installed_copy().copies_of(source)]


class Selection:
    def __init__(self, path: str) -> None:
        self.files_by_selector: dict[str, set[str]] = defaultdict(set)
        pairs = [(os.fsdecode(file), selector.decode(errors="replace")) for file, selector in read_pairs(path)]
        suffix = environment_suffix()
        pairs = [
            (file, selector[: len(selector) - len(suffix)]) for file, selector in pairs if selector.endswith(suffix)
        ]
        resolved = {file: with_copies(os.path.realpath(file)) for file in {file for file, _ in pairs}}
        for file, selector in pairs:
            self.files_by_selector[selector].update(resolved[file])
        self.files = {path for paths in resolved.values() for path in paths}
        # A test whose file is outside the project is listed under the project's root folder.
        self.knows_every_file = all(map(os.path.isfile, self.files))

    def has_test(self, file: str, selector: str) -> bool:
        files = self.files_by_selector.get(selector)
        return files is not None and (not self.knows_every_file or os.path.realpath(file) in files)

    def may_have_tests_in(self, path: str) -> bool:
        """Takes a file or a folder."""
        prefix = os.path.join(os.path.realpath(path), "")
        return not self.knows_every_file or any((file + os.sep).startswith(prefix) for file in self.files)


def requested_selection(environment: Mapping[str, str]) -> Selection | None:
    path = environment.get("REGREEN_SELECTION")
    return Selection(path) if path else None
