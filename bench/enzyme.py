#!/usr/bin/env python3
"""Measures `regreen migrate enzyme-to-rtl` by rules alone. Run scripts/setup --tests first.

usage: bench/enzyme.py PROJECT...

Each PROJECT is a clean git repository with its packages installed, in which `npx jest` runs the tests. It is left
migrated, for reading; `regreen undo` there takes that back.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PATTERNS = {
    "queries as a user": r"By(?:Role|LabelText|Text)\(",
    "other queries": r"By(?:TestId|AltText|PlaceholderText)\(|querySelector(?:All)?\(",
    "steps from the container": r"container\.(?:firstChild|firstElementChild|children)",
}


def timed(command: list[str], project: Path) -> tuple[str, float]:
    started = time.perf_counter()
    output = subprocess.run(command, cwd=project, capture_output=True, text=True, check=False).stdout
    return output, time.perf_counter() - started


def lint_findings(project: Path, files: list[str]) -> Counter[str]:
    """Those of the two plugins, in files that are free of Enzyme."""
    eslint = [str(ROOT / "node_modules/.bin/eslint"), "--config", str(ROOT / "bench/migrated.eslint.cjs")]
    output, _ = timed([*eslint, "--no-inline-config", "--format", "json", *files], project)
    return Counter(
        message["ruleId"] for file in json.loads(output) for message in file["messages"] if message["ruleId"]
    )


def measure(project: Path) -> Counter[str]:
    timed(["npx", "jest"], project)  # fills Jest's cache
    results, plain = timed(["npx", "jest", "--json"], project)
    if '"numPassedTests"' not in results:
        sys.exit(f"`npx jest` does not run to its end in {project}")
    migrate = ["migrate", "enzyme-to-rtl", ".", "--test", "npx jest", "--model", "none", "--json"]
    output, migrating = timed([str(ROOT / "build/regreen"), *migrate], project)
    tasks = [task for task in json.loads(output)["tasks"] if task["target"] != "removal of Enzyme"]
    landed = [task for task in tasks if task["landed"]]
    accepted = [task["target"] for task in tasks if task["status"] == "accepted"]

    counts = Counter({"files": len(tasks), "files_migrated": len(accepted)})
    counts.update({"milliseconds_plain": round(plain * 1000), "milliseconds": round(migrating * 1000)})
    for task in tasks:
        counts.update(task["figures"] if task["landed"] else {"cases_on_enzyme": task["figures"]["cases_on_enzyme"]})
    lines = [line for task in landed for line in task["diff"].splitlines()]
    for name, pattern in PATTERNS.items():
        signed = {sign: "\n".join(line for line in lines if line.startswith(sign)) for sign in "+-"}
        counts[name] = len(re.findall(pattern, signed["+"])) - len(re.findall(pattern, signed["-"]))
    counts.update(lint_findings(project, accepted))
    return counts


def report(name: str, counts: Counter[str]) -> None:
    def share(part: int, whole: int) -> str:
        return f"{part} of {whole} ({part / max(whole, 1):.0%})"

    user, other, steps = (counts[name] for name in PATTERNS)
    print(name)
    print("  cases free of Enzyme:", share(counts["cases_migrated"], counts["cases_on_enzyme"]))
    print(f"    of which {counts['cases_not_run']} are skipped or failing, and {counts['cases_unproven']} unproven")
    print("  files free of Enzyme:", share(counts["files_migrated"], counts["files"]))
    print("  queries by role, label or text:", share(user, user + other))
    print("    counting steps from the container as queries too:", share(user, user + other + steps))
    print("  planted faults that old and new both catch:", share(counts["faults_caught"], counts["faults_planted"]))
    print(f"  time against one plain run: {counts['milliseconds'] / counts['milliseconds_plain']:.1f} times")
    print("  lint:", ", ".join(f"{rule} {count}" for rule, count in counts.most_common() if "/" in rule), flush=True)


def main() -> None:
    total: Counter[str] = Counter()
    for project in map(Path, sys.argv[1:] or sys.exit(__doc__)):
        counts = measure(project)
        report(project.name, counts)
        total.update(counts)
    report("together", total)


if __name__ == "__main__":
    main()
