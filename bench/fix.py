#!/usr/bin/env python3
"""Measures what `regreen fix` costs beyond the tests themselves. Run scripts/setup --tests first."""

from __future__ import annotations

import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PAIRS = 9

TEST = """import os
from half import half

def test_half():
    for _ in range({megabytes}):
        os.write(1, b"x" * 1_000_000)
    assert half(8) == 4
"""
REPLY = {"calls": [{"name": "modify_code", "arguments": {"path": "half.py", "old": "return n", "new": "return n / 2"}}]}


@dataclass
class Measured:
    seconds: float
    requests: int
    peak_megabytes: float


def make_project(folder: Path, files: int, megabytes_printed: int = 0) -> Path:
    folder.mkdir()
    (folder / "half.py").write_text("def half(n):\n    return n\n")
    (folder / "test_half.py").write_text(TEST.format(megabytes=megabytes_printed))
    (folder / "replies.jsonl").write_text(json.dumps(REPLY) + "\n")
    for number in range(files - 3):
        path = folder / "packages" / f"part{number // 100}" / f"module{number}.py"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(f"NUMBER = {number}\n")
    commit = "git -c user.name=bench -c user.email=bench@example.invalid -c gc.auto=0 commit -qm start"
    subprocess.run(f"git init -q && git add -A && {commit}", shell=True, cwd=folder, check=True)
    return folder


def peak_megabytes(process: subprocess.Popen[bytes]) -> float:
    """Of the process alone: what wait() reports would take in the test runner. Leaves it to be waited for."""
    peak = 0.0
    while not os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        peak = int(found[1]) * 1024 / 1e6 if found else peak
        time.sleep(0.005)
    return peak


def fix(project: Path, pytest_flags: str = "") -> Measured:
    test = f"{ROOT}/.venv/bin/pytest -q {pytest_flags} test_half.py"
    flags = ["--model", "replay/replies.jsonl", "--workspace", "overlay", "--json"]
    started = time.perf_counter()
    command = [str(ROOT / "build/regreen"), "fix", "half.py", "--test", test, *flags]
    process = subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    peak = peak_megabytes(process)
    seconds = time.perf_counter() - started
    output, errors = process.communicate()
    if process.returncode != 0:
        raise SystemExit(errors.decode())
    subprocess.run([ROOT / "build/regreen", "undo"], cwd=project, check=True, capture_output=True)
    return Measured(seconds, json.loads(output)["usage"]["requests"], peak)


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        small = make_project(Path(scratch, "small"), files=10)
        large = make_project(Path(scratch, "large"), files=20_000)
        pairs = [(fix(small), fix(large)) for _ in range(PAIRS)]
        ratios = [in_large.seconds / in_small.seconds for in_small, in_large in pairs]
        print(f"requests for a change that is right at once: {pairs[0][0].requests}")
        print(f"time with 20,000 files against 10: {statistics.median(ratios):.2f} times", end=" ")
        print(f"(median of {PAIRS} pairs, {min(ratios):.2f} to {max(ratios):.2f})")

        quiet = pairs[0][0].peak_megabytes
        flood = fix(make_project(Path(scratch, "flood"), files=10, megabytes_printed=1000), "-s").peak_megabytes
        print(f"peak memory when a test prints 1 GB: {flood:.0f} MB, {flood / quiet:.2f} times that of a quiet test")


if __name__ == "__main__":
    main()
