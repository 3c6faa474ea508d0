#!/usr/bin/env python3
"""Measures `regreen fix` beside `aider --auto-test`, with the same scripted fixes. Run scripts/setup --tests first."""

from __future__ import annotations

import contextlib
import ctypes
import json
import os
import re
import resource
import shlex
import shutil
import statistics
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

from harness import TASKS, Model, Response, Task, completion, environment, parser, pip_install

VERSION = "0.86.2"
# regreen's protocol, and the edit format of aider's that is most like it.
FORMATS = {"tools": "diff", "text": "whole"}
# Stands in for a test runner, and logs when it ran and the CPU time that it took.
SHIM = """#!/bin/bash
started=$EPOCHREALTIME
{program} "$@"
status=$?
{{ echo "run $started $EPOCHREALTIME"; times; }} >>{log}
exit $status
"""
PR_SET_CHILD_SUBREAPER = 36
Figures = dict[str, float]


def offline(env: dict[str, str]) -> dict[str, str]:
    """In the environment that this returns, aider makes no request but to its model."""
    # For a model that it has no data on, aider downloads a price list.
    known = {"openai/bench": {"litellm_provider": "openai", "mode": "chat", "max_input_tokens": 128_000}}
    Path(env["HOME"], ".aider.model.metadata.json").write_text(json.dumps(known))
    off = ["ANALYTICS", "CHECK_UPDATE", "SHOW_RELEASE_NOTES", "SHOW_MODEL_WARNINGS", "DETECT_URLS"]
    return {**env, **{f"AIDER_{name}": "false" for name in off}}


def with_shims(env: dict[str, str], scratch: Path) -> dict[str, str]:
    shims = scratch / "bin"
    shims.mkdir()
    for runner in {task.command.split()[0] for task in TASKS.values()}:
        program = shlex.quote(shutil.which(runner, path=env["PATH"]) or runner)
        (shims / runner).write_text(SHIM.format(program=program, log=shlex.quote(str(scratch / "runs.log"))))
        (shims / runner).chmod(0o755)
    return {**env, "PATH": f"{shims}:{env['PATH']}"}


def reply(task: Task, form: str, request: bytes) -> Response:
    if form == "tools":
        return completion(request, "", ("modify_code", {"path": task.file, "old": task.old, "new": task.new}))
    texts = {
        "text": f"```\n{task.mended}```\n",
        "whole": f"{task.file}\n```\n{task.mended}```\n",
        "diff": f"{task.file}\n```\n<<<<<<< SEARCH\n{task.old}=======\n{task.new}>>>>>>> REPLACE\n```\n",
    }
    return completion(request, texts[form])


def covered(spans: list[tuple[float, float]]) -> float:
    """The time in which at least one of the spans was going on."""
    total = reached = 0.0
    for start, end in sorted(spans):
        total += max(0.0, end - max(start, reached))
        reached = max(reached, end)
    return total


def children_cpu() -> float:
    """The CPU time of all the processes started so far, once they have ended."""
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def measure(command: list[str], task: Task, model: Model, scratch: Path, env: dict[str, str]) -> Figures:
    project = task.lay_out(scratch / "project")
    log = scratch / "runs.log"
    log.write_text("")
    cpu_before = children_cpu()
    with open(scratch / "output", "w") as output:
        started = time.perf_counter()
        tool = subprocess.Popen(command, cwd=project, env=env, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
        peak = 0  # of the process alone: what wait() reports would take in the test runner
        while tool.poll() is None:
            found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{tool.pid}/status").read_text())
            peak = int(found[1]) if found else peak
            time.sleep(0.005)
        seconds = time.perf_counter() - started
    cpu = children_cpu() - cpu_before
    if tool.returncode != 0 or (project / task.file).read_text() != task.mended:
        raise SystemExit(f"{command[0]} did not mend {task.name}:\n{(scratch / 'output').read_text()}")
    shutil.rmtree(project)

    runs = [(float(start), float(end)) for start, end in re.findall(r"run (\S+) (\S+)", log.read_text())]
    tests_cpu = sum(int(minutes) * 60 + float(rest) for minutes, rest in re.findall(r"(\d+)m(\S+)s", log.read_text()))
    return {
        "own CPU time, ms": (cpu - tests_cpu) * 1000,
        "own elapsed time, ms": (seconds - covered(runs + model.busy)) * 1000,
        "whole CPU time, ms": cpu * 1000,
        "whole elapsed time, ms": seconds * 1000,
        "test runs": len(runs),
        "CPU time of a test run, ms": tests_cpu / len(runs) * 1000,
        "peak memory, MB": peak * 1024 / 1e6,
        "requests": len(model.requests),
        "bytes sent": sum(map(len, model.requests)),
    }


def report(title: str, pairs: list[tuple[Figures, Figures]]) -> None:
    def spread(values: list[float], digits: int) -> str:
        return f"{statistics.median(values):.{digits}f} ({min(values):.{digits}f} to {max(values):.{digits}f})"

    print(f"{title}: median (range) of {len(pairs)} pairs")
    for name in pairs[0][0]:
        ours, theirs = ([pair[side][name] for pair in pairs] for side in (0, 1))
        ratios = [our / their for our, their in zip(ours, theirs)]
        print(f"  {name}: regreen {spread(ours, 0)}, aider {spread(theirs, 0)}, ratio {spread(ratios, 3)}", flush=True)


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--repeat", type=int, default=3)
    flags.add_argument("--task", choices=TASKS, action="append", help="only this one; repeats")
    flags.add_argument("--protocol", choices=FORMATS, action="append", help="only this one")
    flags.add_argument("--message", default="/test", help="what aider is told; /test sends it the failures")
    options = flags.parse_args()
    aider = pip_install(options.peers, "aider-chat", VERSION) / "aider"
    # A sandbox's first process outlives its parent. Unless it is adopted here, its CPU time is lost.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    tasks = [TASKS[name] for name in options.task or TASKS]

    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        env = with_shims(offline(environment(scratch)), scratch)

        def pair(task: Task, protocol: str) -> tuple[Figures, Figures]:
            with Model(partial(reply, task, protocol)) as model:
                command = [str(options.regreen), "fix", task.file, "--test", task.command, "--protocol", protocol]
                command += ["--model", "compat/bench", "--base-url", model.url, "--expose", str(scratch / "runs.log")]
                ours = measure(command, task, model, scratch, env)
            with Model(partial(reply, task, FORMATS[protocol])) as model:
                command = [str(aider), task.file, "--read", task.test_file, "--message", options.message]
                command += ["--auto-test", "--test-cmd", task.command, "--edit-format", FORMATS[protocol]]
                command += ["--model", "openai/bench", "--openai-api-base", model.url, "--openai-api-key", "none"]
                command += ["--yes-always", "--no-auto-commits", "--no-gitignore", "--no-pretty", "--map-tokens", "0"]
                return ours, measure(command, task, model, scratch, env)

        pair(tasks[0], "tools")  # fills caches, and gets aider past what it does on its first start
        for protocol in options.protocol or FORMATS:
            pairs = [pair(task, protocol) for _ in range(options.repeat) for task in tasks]
            report(f"--protocol {protocol} beside --edit-format {FORMATS[protocol]}", pairs)


if __name__ == "__main__":
    main()
