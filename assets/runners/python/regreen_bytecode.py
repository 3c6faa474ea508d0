"""Keeps compiled code for the warm runner's forks, which under PYTHONDONTWRITEBYTECODE would each compile it again."""

from __future__ import annotations

import contextlib
import hashlib
import marshal
import os
from importlib.machinery import SourceFileLoader
from io import FileIO  # tests may mock `open`, and this runs in any import that they make
from pathlib import Path
from types import CodeType
from typing import Any, Callable

from _pytest.assertion import rewrite


class BytecodeCache:
    """An entry is named after its file's text, so no edit can find stale code."""

    def __init__(self, folder: str) -> None:
        self.folder = folder
        self.is_filling = False

    def install(self) -> None:
        source_to_code: Any = SourceFileLoader.source_to_code
        rewrite_test = rewrite._rewrite_test

        def cached_source_to_code(loader: object, text: Any, path: str, *rest: Any, **options: Any) -> Any:
            if options or not isinstance(text, bytes):
                return source_to_code(loader, text, path, *rest, **options)
            return self.get(f"plain {path}", text, lambda: source_to_code(loader, text, path, *rest))

        def cached_rewrite_test(path: Path, config: Any) -> tuple[os.stat_result, CodeType]:
            return path.stat(), self.get(f"rewritten {path}", path.read_bytes(), lambda: rewrite_test(path, config)[1])

        SourceFileLoader.source_to_code = cached_source_to_code  # type: ignore[method-assign,assignment]
        rewrite._rewrite_test = cached_rewrite_test  # type: ignore[assignment]

    def get(self, name: str, text: bytes, compile_text: Callable[[], CodeType]) -> CodeType:
        entry = f"{self.folder}/{hashlib.sha256(os.fsencode(name) + text).hexdigest()}.pyc"
        with contextlib.suppress(OSError, EOFError), FileIO(entry) as file:
            code: CodeType = marshal.loads(file.read())
            return code
        code = compile_text()
        if self.is_filling:
            with FileIO(entry, "w") as file:
                file.write(marshal.dumps(code))
        return code
