#!/usr/bin/env python3
"""Runs a recipe with aider as the agent, by the flags in docs/recipes.md. Run scripts/setup --tests first.

The scripted model's first change breaks a test, and its second is right.
"""

from __future__ import annotations

import json
import re
import shlex
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path

from aider import VERSION, offline
from harness import ROOT, TASKS, Model, Response, completion, environment, parser, pip_install

RECIPE = """files = ["*.py"]
match = 'year % 4 == 0'
prompt = "Use calendar.isleap instead of working leap years out."
checks = ["pytest -q"]
"""
TASK = replace(TASKS["leap"], code=TASKS["leap"].mended)
RIGHT = "import calendar\n\n\n" + TASK.code.replace(TASK.new, "    return calendar.isleap(year)\n")
WRONG = RIGHT.replace("isleap(year)", "isleap(year + 1)")


def main() -> None:
    options = parser(__doc__).parse_args()
    programs = pip_install(options.peers, "aider-chat", VERSION)
    row = re.search(r"^\| aider \| `(.*?)`", (ROOT / "docs/recipes.md").read_text(), re.MULTILINE)
    if not row:
        raise SystemExit("docs/recipes.md has no row for aider")
    changes = [WRONG, RIGHT]

    def reply(request: bytes) -> Response:
        return completion(request, f"{TASK.file}\n```\n{changes.pop(0) if changes else RIGHT}```\n")

    with tempfile.TemporaryDirectory() as folder, Model(reply) as model:
        project = TASK.lay_out(Path(folder, "project"))
        (project / "recipe").mkdir()
        (project / "recipe/recipe.toml").write_text(RECIPE)
        env = offline(environment(Path(folder)))
        env.update(OPENAI_API_KEY="none", AIDER_OPENAI_API_BASE=model.url, AIDER_MODEL="openai/bench")
        env["PATH"] = f"{programs}:{env['PATH']}"
        command = [options.regreen, "migrate", "recipe", TASK.file, *shlex.split(row[1]), "--json"]
        command += ["--expose", programs.parent]  # in case it lies under /tmp
        done = subprocess.run(command, cwd=project, env=env, stdout=subprocess.PIPE, check=False)
        if done.returncode != 0 or (project / TASK.file).read_text() != RIGHT:
            raise SystemExit(f"the right change did not land:\n{done.stdout.decode()}")
        task = json.loads(done.stdout)["tasks"][0]
        print(f"{task['status']} after {task['attempts']} runs of aider and {len(model.requests)} requests")
        print("the second request held the failure:", b"test_every_fourth_year" in model.requests[-1])
        print("left in the project:", *sorted(path.name for path in project.iterdir()))


if __name__ == "__main__":
    main()
