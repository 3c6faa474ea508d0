"""Applies an edit to modules that are already imported, where that equals importing the edited files.

It does if the edit lies within function bodies that have not run: everything that start-up computed then stays valid,
and giving the existing functions their new code is enough.
"""

from __future__ import annotations

import gc
import inspect
import warnings
from collections import defaultdict
from types import AsyncGeneratorType, CodeType, CoroutineType, FunctionType, GeneratorType
from typing import Iterator

from regreen_replace import show_in_tracebacks
from regreen_startup import StartupRecord

CODE_OF_SUSPENDED = {GeneratorType: "gi_code", CoroutineType: "cr_code", AsyncGeneratorType: "ag_code"}


class NeedsImport(Exception):
    """The edit takes effect only if the files are imported afresh."""


class Swap:
    def __init__(self) -> None:
        self.functions: list[tuple[FunctionType, CodeType]] = []
        self.texts: dict[str, bytes] = {}  # by the file name in the code

    def apply(self) -> None:
        for function, code in self.functions:
            function.__code__ = code
        for name, text in self.texts.items():
            show_in_tracebacks(name, text)


class LoadedCode:
    def __init__(self, startup: StartupRecord) -> None:
        self.startup = startup
        self.functions: dict[int, list[FunctionType]] = defaultdict(list)  # by the id of their code
        self.suspended: set[int] = set()  # the ids of code that a generator or a coroutine holds
        self.warning_counts: dict[int, int | None] = {}  # by the id of a module's code
        gc.unfreeze()
        for value in gc.get_objects():
            kind = type(value)
            if kind is FunctionType:
                self.functions[id(value.__code__)].append(value)
            elif kind in CODE_OF_SUSPENDED:
                self.suspended.add(id(getattr(value, CODE_OF_SUSPENDED[kind])))

    def plan_swap(self, texts: dict[str, bytes]) -> Swap:
        """Raises NeedsImport. A file that is not imported yet needs no swap."""
        swap = Swap()
        for path, text in texts.items():
            if path in self.startup.inspected:
                raise NeedsImport
            for old in self.startup.modules.get(path, []):
                new, warning_count = compile_module(text, old.co_filename)
                # A new warning may be an error under the project's filters.
                if warning_count != self.warnings_on_disk(path, old):
                    raise NeedsImport
                for before, after in self.differences(old, new):
                    swap.functions += [(function, after) for function in self.functions.get(id(before), [])]
                swap.texts[old.co_filename] = text
        return swap

    def warnings_on_disk(self, path: str, loaded: CodeType) -> int | None:
        """Gives None if the loaded code is not what the file compiles to, as when an import hook has rewritten it."""
        if id(loaded) not in self.warning_counts:
            with open(path, "rb") as file:
                code, warning_count = compile_module(file.read(), loaded.co_filename)
            self.warning_counts[id(loaded)] = warning_count if code == loaded else None
        return self.warning_counts[id(loaded)]

    def differences(self, old: CodeType, new: CodeType) -> Iterator[tuple[CodeType, CodeType]]:
        """Includes code that has only moved, or that encloses an edit."""
        if old == new:
            return
        if id(old) in self.suspended or interface_of(old) != interface_of(new):
            raise NeedsImport
        yield old, new
        if id(old) not in self.startup.called:
            return  # nor does any function nested in it exist yet
        if body_of(old) != body_of(new):
            raise NeedsImport
        for before, after in zip(old.co_consts, new.co_consts):
            if isinstance(before, CodeType):
                yield from self.differences(before, after)


def compile_module(text: bytes, name: str) -> tuple[CodeType, int]:
    """Also gives the number of warnings."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            return compile(text, name, "exec", dont_inherit=True), len(caught)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise NeedsImport from error


def interface_of(code: CodeType) -> object:
    """What a `def` statement or a decorator may already have read from a function."""
    docstring = [value for value in code.co_consts[:1] if isinstance(value, str) and code.co_name.isidentifier()]
    counts = code.co_posonlyargcount, code.co_kwonlyargcount
    return code.co_name, code.co_flags, code.co_freevars, counts, inspect.getargs(code), docstring


def body_of(code: CodeType) -> object:
    """Leaves out positions and nested code. Constants go by their repr, since 1, 1.0 and True are equal."""
    constants = [None if isinstance(value, CodeType) else describe(value) for value in code.co_consts]
    handlers = getattr(code, "co_exceptiontable", None)
    return code.co_code, constants, code.co_names, code.co_varnames, code.co_cellvars, handlers


def describe(constant: object) -> object:
    if isinstance(constant, (tuple, frozenset)):
        return type(constant)(map(describe, constant))
    return hex(constant) if type(constant) is int else repr(constant)  # repr refuses a very long integer
