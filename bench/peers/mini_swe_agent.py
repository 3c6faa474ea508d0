#!/usr/bin/env python3
"""Counts the requests and bytes that `regreen fix` and mini-swe-agent send to one model on this machine.

Both use their text protocols, through a counting proxy. mini-swe-agent's commands run in bubblewrap, with no network.
Without --base-url, scripted replies stand in for the model: that checks the set-up and measures nothing.
Run scripts/setup --tests first.
"""

from __future__ import annotations

import json
import subprocess
import tempfile
import urllib.error
import urllib.parse
import urllib.request
from collections import Counter
from functools import partial
from pathlib import Path

from harness import TASKS, Model, Response, Task, completion, environment, parser, pip_install

VERSION = "2.4.6"
SANDBOX = "--unshare-all --new-session --ro-bind / / --tmpfs /tmp --tmpfs /run --dev /dev --proc /proc"


def forward(base_url: str, max_tokens: int, request: bytes) -> Response:
    """Gives both tools' requests the same sampling and the same limit, after they have been counted."""
    body = json.dumps({**json.loads(request), "temperature": 0, "max_tokens": max_tokens}).encode()
    outgoing = urllib.request.Request(f"{base_url}/chat/completions", body, {"Content-Type": "application/json"})
    try:
        response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(outgoing)
    except urllib.error.HTTPError as error:
        response = error
    # Passed on line by line: a tool that hears nothing from a slow model tries again, and is counted twice.
    return Response(response.status, response.headers["Content-Type"], iter(response.readline, b""))


def scripted(task: Task, request: bytes) -> Response:
    if b"mswea_bash_command" not in request:
        return completion(request, f"```\n{task.mended}```\n")
    steps = [
        f"cat {task.file} {task.test_file}; {task.command}",
        f"cat >{task.file} <<'EOF'\n{task.mended}EOF\n{task.command}",
        "echo COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT",
    ]
    turn = sum(message["role"] == "assistant" for message in json.loads(request)["messages"])
    return completion(request, f"THOUGHT: Next.\n\n```mswea_bash_command\n{steps[turn]}\n```")


def regreen_command(program: Path, task: Task, model: str, url: str, cap: int) -> list[str]:
    command = [str(program), "fix", task.file, "--test", task.command, "--protocol", "text"]
    return [*command, "--model", f"compat/{model}", "--base-url", url, "--max-requests", str(cap)]


def mini_command(program: Path, task: Task, model: str, url: str, cap: int, project: Path) -> list[str]:
    settings = {
        "agent": {"step_limit": cap},
        "environment": {"environment_class": "bubblewrap", "cwd": str(project), "wrapper_args": SANDBOX.split()},
        "model": {
            "model_class": "litellm_textbased",
            "cost_tracking": "ignore_errors",
            "model_kwargs": {"api_base": url, "api_key": "none"},
        },
    }
    config = project.parent / "settings.yaml"
    config.write_text(json.dumps(settings))
    goal = f"Make `{task.command}` pass by editing {task.file}. Do not change the tests."
    command = [str(program), "--task", goal, "--model", f"openai/{model}", "--yolo", "--exit-immediately"]
    return [*command, "--config", "mini_textbased.yaml", "--config", str(config)]


def main() -> None:
    flags = parser(__doc__)
    flags.add_argument("--base-url", help="of a Chat Completions server on the loopback address")
    flags.add_argument("--model", default="local")
    flags.add_argument("--task", choices=TASKS, action="append", help="only this one; repeats")
    flags.add_argument("--max-requests", type=int, default=20, help="for one task (%(default)s)")
    flags.add_argument("--max-tokens", type=int, default=1024, help="for one reply (%(default)s)")
    options = flags.parse_args()
    if options.base_url and urllib.parse.urlsplit(options.base_url).hostname not in ("127.0.0.1", "::1", "localhost"):
        flags.error("--base-url must be on the loopback address")
    mini = pip_install(options.peers, "mini-swe-agent", VERSION) / "mini"

    totals: dict[str, Counter[str]] = {"regreen": Counter(), "mini-swe-agent": Counter()}
    for task in (TASKS[name] for name in options.task or TASKS):
        real = partial(forward, options.base_url, options.max_tokens)
        for tool, total in totals.items():
            answer = real if options.base_url else partial(scripted, task)
            with tempfile.TemporaryDirectory() as scratch, Model(answer) as proxy:
                env = {**environment(Path(scratch)), "MSWEA_CONFIGURED": "true"}
                project = task.lay_out(Path(scratch, "project"))
                if tool == "regreen":
                    command = regreen_command(options.regreen, task, options.model, proxy.url, options.max_requests)
                else:
                    command = mini_command(mini, task, options.model, proxy.url, options.max_requests, project)
                done = subprocess.run(command, cwd=project, env=env, input="", capture_output=True, text=True)
                if not proxy.busy:
                    raise SystemExit(f"{tool} got no reply:\n{done.stdout}{done.stderr}")
                # Nothing else that the tool wrote takes part in the verdict.
                clean = task.lay_out(Path(scratch, "clean"))
                code = project / task.file
                (clean / task.file).write_bytes(code.read_bytes() if code.is_file() else b"")
                (clean / task.test_file).write_text(task.tests + task.held_out)
                check = ["bwrap", *SANDBOX.split(), "--bind", str(clean), str(clean), "timeout", "60"]
                tested = subprocess.run([*check, *task.command.split()], cwd=clean, env=env, capture_output=True)
            sent = sum(map(len, proxy.requests))
            counts = {"fixed": int(tested.returncode == 0), "requests": len(proxy.requests), "bytes": sent}
            print(f"{task.name}, {tool}:", ", ".join(f"{name} {count}" for name, count in counts.items()), flush=True)
            total.update(counts)

    for tool, total in totals.items():
        fixed, requests, sent = total["fixed"], total["requests"], total["bytes"]
        per_fix = f"{requests / fixed:.1f} requests and {sent / fixed:.0f} bytes a fix" if fixed else "no figure a fix"
        print(f"{tool}: fixed {fixed}, with {requests} requests and {sent} bytes in all: {per_fix}")


if __name__ == "__main__":
    main()
