#!/usr/bin/env python3
"""Measures what ten times the input costs regreen's own process in one accepted fix. Run scripts/setup first.

usage: bench/scale.py [INPUT...]
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from fix import ROOT, peak_megabytes

WRONG = "exports.half = (n) => n;\n"
RIGHT = "exports.half = (n) => n / 2;\n"
HEAD = "const assert = require('assert');\nconst test = require('node:test');\nconst { half } = require('./half');\n"


@dataclass
class Input:
    kept: str = ""  # code that the file has before and after
    added: str = ""
    tests: int = 1
    megabytes_printed: int = 0


def functions(count: int) -> str:
    return "".join(
        f"exports.f{n} = (x) => {{\n  if (x === 'k{n}') return {n};\n  return x;\n}};\n" for n in range(count)
    )


def table(count: int) -> str:
    return "exports.table = {\n" + "".join(f"  'key {n}': {n},\n" for n in range(count)) + "};\n"


INPUTS: dict[str, tuple[int, str, Callable[[int], Input]]] = {
    "file": (3000, "functions in the file", lambda size: Input(kept=functions(size))),
    "reply": (1000, "functions in the reply", lambda size: Input(added=functions(size))),
    "table": (1000, "entries of a new table", lambda size: Input(added=table(size))),
    "nesting": (250, "levels of nesting", lambda size: Input(added=f"exports.sum = (x) => x{' + x' * size};\n")),
    "tests": (200, "failing tests", lambda size: Input(tests=size)),
    "output": (100, "MB of output", lambda size: Input(megabytes_printed=size)),
}


def own_cost(process: subprocess.Popen[bytes]) -> tuple[float, float]:
    """Processor seconds and peak megabytes, without those of its children."""
    peak = peak_megabytes(process)
    user, system = Path(f"/proc/{process.pid}/stat").read_text().split()[13:15]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK"), peak


def fix(given: Input) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch)
        tests = (f"test('t{n}', () => assert.equal(half({2 * n + 8}), {n + 4}));\n" for n in range(given.tests))
        edit = {"path": "half.js", "old": WRONG, "new": RIGHT + given.added}
        (project / "half.js").write_text(WRONG + given.kept)
        (project / "half.test.js").write_text(HEAD + "".join(tests))
        (project / "replies.jsonl").write_text(json.dumps({"calls": [{"name": "modify_code", "arguments": edit}]}))
        test = f"head -c {given.megabytes_printed}000000 /dev/zero; node --test half.test.js"
        command = [str(ROOT / "build/regreen"), "fix", "half.js", "--test", test, "--model", "replay/replies.jsonl"]
        process = subprocess.Popen(command, cwd=project, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        cost = own_cost(process)
        if process.wait() != 0:
            raise SystemExit(f"regreen exited with {process.returncode}")
        return cost


def main() -> None:
    for name in sys.argv[1:] or INPUTS:
        size, unit, make = INPUTS[name]
        (seconds, megabytes), (more_seconds, more_megabytes) = fix(make(size)), fix(make(10 * size))
        print(f"{10 * size:,} {unit} against {size:,}: {more_seconds / seconds:.1f} times the time", end=" ")
        print(f"({more_seconds:.1f} s), {more_megabytes / megabytes:.1f} times the memory ({more_megabytes:.0f} MB)")
        sys.stdout.flush()


if __name__ == "__main__":
    main()
