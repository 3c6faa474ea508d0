#!/usr/bin/env python3
"""Judges changes.toml by `regreen verify fix` and by the tests' exit status. Run scripts/setup --tests first."""

from __future__ import annotations

import json
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

import tomllib
from harness import HERE, TASKS, Task, environment, parser


def apply(task: Task, edits: list[dict[str, str]], project: Path) -> None:
    for edit in edits:
        path = project / edit.get("file", task.file)
        text = path.read_text() if path.exists() else ""
        old = edit.get("old", "" if "file" in edit else task.old)
        if old not in text:
            raise SystemExit(f"{task.name}: {path.name} lacks {old!r}")
        path.write_text(text.replace(old, edit["new"], 1))


def is_right(task: Task, code: str, project: Path, env: dict[str, str]) -> bool:
    """Whether the code passes the original and the held-out tests, and a test that must fail still does."""
    task.lay_out(project)
    (project / task.file).write_text(code)
    must_fail = {
        ".py": "def test_must_fail():\n    assert 1 == 2\n",
        ".js": 'test("must fail", () => assert.deepStrictEqual(1, 2));\n',
    }[Path(task.file).suffix]
    (project / task.test_file).write_text(task.tests + task.held_out)
    if not task.passes(project, env):
        return False
    (project / task.test_file).write_text(task.tests + must_fail)
    return not task.passes(project, env)


def main() -> None:
    flags = parser(__doc__, peers=False)
    flags.add_argument("--check-labels", action="store_true", help="also try each label on the held-out tests")
    options = flags.parse_args()
    changes: Counter[str] = Counter()
    by_status: Counter[str] = Counter()
    by_regreen: Counter[str] = Counter()
    for change in tomllib.loads((HERE / "changes.toml").read_text())["change"]:
        task, group = TASKS[change["task"]], change["group"]
        with tempfile.TemporaryDirectory() as scratch:
            env = environment(Path(scratch))
            project = task.lay_out(Path(scratch, "project"))
            apply(task, change["edit"], project)
            verify = [options.regreen, "verify", "fix", task.file, "--test", task.command, "--json"]
            done = subprocess.run(verify, cwd=project, env=env, capture_output=True, text=True, check=False)
            if done.returncode not in (0, 1):
                raise SystemExit(f"{task.name}, {change['what']}: {done.stderr}")
            green = task.passes(project, env)
            code = (project / task.file).read_text()
            if options.check_labels and is_right(task, code, Path(scratch, "held"), env) != (group == "right"):
                print(f"the held-out tests do not bear out the label of: {change['what']}")
        verdict = json.loads(done.stdout)["tasks"][0]
        accepted = verdict["status"] == "accepted"
        changes[group] += 1
        by_status[group] += green != (group == "right")
        by_regreen[group] += accepted != (group == "right")
        checks = "".join(f", {check}" for check in sorted({reason["check"] for reason in verdict["reasons"]}))
        mark = "ok   " if accepted == (group == "right") else "WRONG"
        print(f"{mark} {group}: {task.name}, {change['what']}: {verdict['status']}{checks}", flush=True)

    for group, count in changes.items():
        errors = "right changes rejected" if group == "right" else f"wrong changes accepted, {group}"
        print(f"{errors}: exit status {by_status[group]} of {count}, regreen {by_regreen[group]} of {count}")


if __name__ == "__main__":
    main()
