#!/usr/bin/env python3
"""Measures codemods written from one example against pairs that regreen never saw. Run scripts/setup --tests first.

SET has a folder for each codemod, with description.md, example-input.EXT, example-output.EXT, and the pairs
hidden/PAIR.input.EXT and hidden/PAIR.output.EXT. Flags after `--` go to `regreen codemod` in place of `--model none`.
It runs in a scratch project, so give it absolute paths. The codemod is always applied with no model.

An output is right if it has the Babel syntax tree and the comments of the expected one. Layout, quotes, needless
parentheses and a comment's place make no difference. The report shows nothing of what the pairs hold.
"""

from __future__ import annotations

import argparse
import difflib
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
PACKAGES = ("jscodeshift", "@types/jscodeshift", "typescript", "prettier")

COLUMNS = {
    "Pairs": "hidden pairs",
    "No change": "pairs that expect no change",
    "Right": "the expected tree and comments",
    "Any order": "right but for the order and grouping of imports, and the order of JSX attributes and keys",
    "No codemod": "missed, since no codemod was written",
    "Named": "missed, and the run named the file as work left",
    "Left": "missed, and silently left unchanged",
    "Changed": "missed, and silently changed in another way",
    "False alarm": "right, yet named as work left",
}


def commit(project: Path) -> None:
    settings = ["-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "commit.gpgsign=false"]
    for words in (["init", "--quiet"], ["add", "--all"], ["commit", "--quiet", "--no-verify", "--message", "Add"]):
        subprocess.run(["git", *settings, *words], cwd=project, check=True)


def lay_out(folder: Path, project: Path) -> None:
    (project / "mod").mkdir(parents=True)
    for file in (folder / "description.md", *folder.glob("example-*")):
        shutil.copy(file, project / "mod")
    (project / "node_modules/@types").mkdir(parents=True)
    for name in PACKAGES:
        (project / "node_modules" / name).symlink_to(ROOT / "node_modules" / name)
    (project / ".gitignore").write_text("node_modules\n")
    commit(project)


def regreen(binary: Path, project: Path, words: list[str]) -> dict[str, Any] | None:
    """The run's JSON, if it printed any. Its output is kept beside the project."""
    run = subprocess.run(
        [str(binary), *words, "--json"], cwd=project, stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    (project.parent / f"{words[0]}.json").write_bytes(run.stdout)
    (project.parent / f"{words[0]}.log").write_bytes(run.stderr)
    result: dict[str, Any] | None = json.loads(run.stdout) if run.stdout.strip() else None
    if result is None or run.returncode not in (0, 1, 4):
        print(f"{project.parent.name}: regreen {words[0]} exited with {run.returncode}", file=sys.stderr)
    return result


def compare(pairs: list[tuple[Path, Path]]) -> list[str]:
    """For each pair of files: same, reordered or different."""
    command = ["node", str(ROOT / "bench/same_code.cjs")]
    verdicts: list[str] = json.loads(subprocess.check_output(command, input=json.dumps(pairs, default=str), text=True))
    return verdicts


def work_left(result: dict[str, Any] | None, targets: list[str]) -> set[str]:
    """The files that a migration did not pass off as done. A run that broke off passed off none."""
    if result is None:
        return set(targets)
    failed = {task["target"] for task in result["tasks"] if task["status"] not in ("accepted", "unchanged")}
    skipped = json.dumps(result.get("skipped"))
    return failed | {target for target in targets if target in skipped}


def keep_diff(expected: Path, found: Path, diff: Path) -> None:
    old, new = (file.read_text("utf-8").splitlines() if file.exists() else [] for file in (expected, found))
    diff.parent.mkdir(parents=True, exist_ok=True)
    diff.write_text("\n".join(difflib.unified_diff(old, new, "expected", "found", lineterm="")) + "\n", "utf-8")


def measure(folder: Path, scratch: Path, binary: Path, flags: list[str]) -> Counter[str]:
    inputs = sorted((folder / "hidden").glob("*.input.*"))
    names = [Path(file.stem).stem for file in inputs]
    outputs = [file.with_name(f"{name}.output{file.suffix}") for name, file in zip(names, inputs)]
    targets = [f"src/{name}{file.suffix}" for name, file in zip(names, inputs)]
    for file in outputs:
        if not file.is_file():
            sys.exit(f"{file} is missing.")
    counts = Counter({"Pairs": len(inputs), "No change": compare(list(zip(inputs, outputs))).count("same")})

    project = scratch / "project"
    lay_out(folder, project)
    result = regreen(binary, project, ["codemod", "mod", "--yes", *flags])
    if result is None or [task["status"] for task in result["tasks"]] != ["accepted"]:
        counts["No codemod"] = len(inputs)
        return counts
    counts["Written"] = 1
    if not inputs:
        return counts

    (project / "src").mkdir()
    files = [project / target for target in targets]
    for source, file in zip(inputs, files):
        shutil.copy(source, file)
    commit(project)
    named = work_left(regreen(binary, project, ["migrate", "mod", "src", "--model", "none"]), targets)

    verdicts, changes = compare(list(zip(files, outputs))), compare(list(zip(files, inputs)))
    for target, expected, verdict, change in zip(targets, outputs, verdicts, changes):
        counts["Any order"] += verdict != "different"
        if verdict == "same":
            counts["Right"] += 1
            counts["False alarm"] += target in named
            continue
        miss = "Named" if target in named else "Left" if change == "same" else "Changed"
        counts[miss] += 1
        keep_diff(expected, project / target, scratch / "misses" / miss.lower() / f"{Path(target).name}.diff")
    return counts


def print_row(name: str, width: int, cells: list[object]) -> None:
    padded = (f"{cell!s:>{len(title)}}" for title, cell in zip(("Written", *COLUMNS), cells))
    print(name.ljust(width), *padded, sep="  ", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(
        usage="%(prog)s SET [--only NAME] [--keep DIR] [--regreen BINARY] [-- FLAG...]",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("set", type=Path, metavar="SET")
    parser.add_argument("--only", action="append", metavar="NAME", help="measure this codemod; may be repeated")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the projects, the JSON and a diff of each miss")
    parser.add_argument("--regreen", type=Path, default=ROOT / "build/regreen", metavar="BINARY")
    split = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    options = parser.parse_args(sys.argv[1:split])
    flags = sys.argv[split + 1 :] or ["--model", "none"]

    folders = {file.parent.name: file.parent for file in sorted(options.set.resolve().glob("*/description.md"))}
    names = list(dict.fromkeys(options.only or folders))
    binary = shutil.which(str(options.regreen.absolute())) or shutil.which(str(options.regreen))
    if binary is None:
        parser.error(f"{options.regreen} is not a program")
    if not names:
        parser.error(f"{options.set} has no codemod")
    for name in names:
        if name not in folders:
            parser.error(f"{options.set} has no codemod {name}")
        if options.keep and (options.keep / name).exists():
            parser.error(f"{options.keep / name} exists already")

    width = max(map(len, ["Codemod", *names]))
    print_row("Codemod", width, ["Written", *COLUMNS])
    total: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as temporary:
        scratch = (options.keep or Path(temporary)).resolve()
        for name in names:
            counts = measure(folders[name], scratch / name, Path(binary), flags)
            print_row(name, width, ["yes" if counts["Written"] else "no", *(counts[title] for title in COLUMNS)])
            total += counts
    print_row("All", width, [f"{total['Written']}/{len(names)}", *(total[title] for title in COLUMNS)])
    pairs = total["Pairs"] or 1
    print(f"\n{total['Right'] / pairs:.0%} right, and {total['Any order'] / pairs:.0%} in any order.\n")
    for title, meaning in COLUMNS.items():
        print(f"{title}: {meaning}")


if __name__ == "__main__":
    main()
