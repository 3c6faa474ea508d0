"""Makes this process import other text for some files, and notices any other use of those files."""

from __future__ import annotations

import ast
import io
import linecache
import os
import tokenize
from importlib.machinery import SourceFileLoader
from os.path import basename, realpath
from types import CodeType, ModuleType
from typing import Any, Callable

from _pytest.assertion import rewrite
from regreen_audit import listen, on_new_program


class ReplacedFiles:
    def __init__(self, texts: dict[str, bytes], on_bypass: Callable[[], None]) -> None:
        """Calls `on_bypass` when something may have read one of the files from the disk."""
        self.texts = texts
        self.names = set(map(basename, texts))
        self.on_bypass = on_bypass
        self.compiled: list[CodeType] = []
        self.is_compiling = False

    def install(self) -> None:
        if self.texts:
            self.hook_imports()
            self.hook_assertion_rewriting()
            listen({"open": self.on_open, "exec": self.on_exec, **on_new_program(self.on_bypass)})

    def text_of(self, path: str) -> bytes | None:
        return self.texts.get(realpath(path)) if basename(path) in self.names else None

    def on_open(self, path: object, *_: object) -> None:
        # The compiler opens a file to quote the line of a syntax error.
        is_path = isinstance(path, (str, bytes, os.PathLike))
        if is_path and not self.is_compiling and self.text_of(os.fsdecode(path)) is not None:  # type: ignore[arg-type]
            self.on_bypass()

    def on_exec(self, code: object) -> None:
        """Catches a loader that has bytecode of its own for the file."""
        is_module = isinstance(code, CodeType) and code.co_name == "<module>"
        if is_module and self.text_of(code.co_filename) is not None and code not in self.compiled:  # type: ignore[attr-defined]
            self.on_bypass()

    def compile(self, path: str, text: bytes, compiler: Callable[[bytes, str], CodeType]) -> CodeType:
        self.is_compiling = True
        try:
            show_in_tracebacks(path, text)
            self.compiled.append(compiler(text, path))
        finally:
            self.is_compiling = False
        return self.compiled[-1]

    def hook_imports(self) -> None:
        """A replaced file neither reads nor writes a .pyc file."""
        get_code = SourceFileLoader.get_code

        def get_replaced_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            text = self.text_of(loader.path)
            return get_code(loader, name) if text is None else self.compile(loader.path, text, loader.source_to_code)

        SourceFileLoader.get_code = get_replaced_code  # type: ignore[method-assign,assignment]

    def hook_assertion_rewriting(self) -> None:
        """pytest loads test files and conftest.py itself."""
        exec_module = rewrite.AssertionRewritingHook.exec_module

        def exec_replaced_module(hook: Any, module: ModuleType) -> None:
            path = (module.__spec__ and module.__spec__.origin) or ""
            text = self.text_of(path)
            if text is None:
                return exec_module(hook, module)
            code = self.compile(path, text, lambda text, path: compile_test_file(text, path, hook.config))
            return exec(code, module.__dict__)

        rewrite.AssertionRewritingHook.exec_module = exec_replaced_module  # type: ignore[method-assign,assignment]


def compile_test_file(text: bytes, path: str, config: Any) -> CodeType:
    tree = ast.parse(text, path)
    rewrite.rewrite_asserts(tree, text, path, config)
    return compile(tree, path, "exec", dont_inherit=True)


def show_in_tracebacks(path: str, text: bytes) -> None:
    """linecache, which inspect reads too, never checks an entry with no time against the disk."""
    encoding, _ = tokenize.detect_encoding(io.BytesIO(text).readline)
    lines = io.TextIOWrapper(io.BytesIO(text), encoding, errors="replace").readlines()
    linecache.cache[path] = (len(text), None, lines, path)
