#!/usr/bin/env python3
"""Sets the mutants that regreen judges in a second beside mutmut's or StrykerJS's, on the same source files.

Each tool runs in a fresh copy of PROJECT, with one worker, and its time includes its first run of the tests. A mutant
counts as judged if a test ran on it. The project needs its own packages, and mutmut or Stryker, installed. Run
scripts/setup --tests first.
"""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

MUTATE = Path(__file__).resolve().parent.parent / "build/tests/mutate"

Tool = Callable[[Path, argparse.Namespace], "Counter[str]"]


def output_of(command: list[str], folder: Path) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def regreen(folder: Path, options: argparse.Namespace) -> Counter[str]:
    runner = "python -m pytest -q" if options.peer == "mutmut" else "npx jest -i"
    return Counter(json.loads(output_of([str(MUTATE), " ".join([runner, *options.tests]), *options.sources], folder)))


def mutmut(folder: Path, options: argparse.Namespace) -> Counter[str]:
    settings = {
        "source_paths": sorted({Path(source).parts[0] for source in options.sources}),
        "only_mutate": options.sources,
        "pytest_add_cli_args_test_selection": options.tests,
    }
    with (folder / "pyproject.toml").open("a") as file:
        file.write("\n[tool.mutmut]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items()))
    output_of(["mutmut", "run", "--max-children", "1"], folder)
    statuses = [
        status
        for results in (folder / "mutants").rglob("*.meta")
        for status in json.loads(results.read_text())["exit_code_by_key"].values()
    ]
    not_run = (None, 5, 33, 34)
    return Counter({0: "survived", 1: "killed"}.get(status, "other") for status in statuses if status not in not_run)


def stryker(folder: Path, options: argparse.Namespace) -> Counter[str]:
    settings = {
        "testRunner": "jest",
        "coverageAnalysis": "perTest",
        "concurrency": 1,
        "mutate": options.sources,
        "reporters": ["json"],
        "plugins": ["@stryker-mutator/jest-runner"],
    }
    (folder / "stryker.conf.json").write_text(json.dumps(settings))
    output_of(["npx", "stryker", "run"], folder)
    files = json.loads((folder / "reports/mutation/mutation.json").read_text())["files"]
    statuses = [mutant["status"] for file in files.values() for mutant in file["mutants"]]
    return Counter(status.lower() for status in statuses if status not in ("NoCoverage", "Ignored"))


def rate_of(tool: Tool, options: argparse.Namespace) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "project")
        shutil.copytree(options.project, folder, symlinks=True, ignore=shutil.ignore_patterns(".git", "node_modules"))
        if (options.project / "node_modules").exists():
            shutil.copytree(options.project / "node_modules", folder / "node_modules", True, copy_function=os.link)
        start = time.monotonic()
        counts = tool(folder, options)
        seconds = time.monotonic() - start
    judged = sum(counts.values())
    print(f"{tool.__name__}: {judged} mutants in {seconds:.1f} s, {judged / seconds:.1f} a second {dict(counts)}")
    return judged / seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=["mutmut", "stryker"])
    parser.add_argument("project", type=Path)
    parser.add_argument("sources", nargs="+", help="from the project's root")
    parser.add_argument("--tests", nargs="*", default=[], help="arguments for pytest, or for regreen's Jest")
    options = parser.parse_args()
    ours = rate_of(regreen, options)
    theirs = rate_of(mutmut if options.peer == "mutmut" else stryker, options)
    print(f"regreen / {options.peer}: {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
