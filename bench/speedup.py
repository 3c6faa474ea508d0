#!/usr/bin/env python3
"""Measures `regreen speedup` by rules alone. Run scripts/setup first.

usage: bench/speedup.py SPEC... [FLAG...]

Run it in the project's folder. Flags go to regreen, and nothing is changed. Times are regreen's own: for each file,
the medians of its paired runs, in which the two versions take turns.
"""

from __future__ import annotations

import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MEASURES = ("creates", "sql", "cpu_milliseconds")


def main() -> None:
    command = [str(ROOT / "build/regreen"), "speedup", *(sys.argv[1:] or sys.exit(__doc__))]
    output = subprocess.run([*command, "--model", "none", "--dry-run", "--json"], stdout=subprocess.PIPE, check=False)
    total: Counter[str] = Counter()
    for task in json.loads(output.stdout)["tasks"]:
        figures = task["figures"]
        for name in MEASURES:
            before = figures.get(f"{name}_before", 0)
            after = figures[f"{name}_after"] if task["status"] == "accepted" else before
            total.update({f"{name}_before": before, f"{name}_after": after})
            print(f"{name} {before} → {after}", end=", ")
        print(f"{task['status']}: {task['target']}")
    for name in MEASURES[:2]:
        before, after = total[f"{name}_before"], total[f"{name}_after"]
        print(f"{name}: {before} → {after} ({after / max(before, 1) - 1:+.0%})")
    ratio = total["cpu_milliseconds_before"] / max(total["cpu_milliseconds_after"], 1)
    print(f"CPU time in the examples of the accepted files: {ratio:.2f} times faster")


if __name__ == "__main__":
    main()
