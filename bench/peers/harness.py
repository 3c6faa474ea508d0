"""What the benchmarks beside other tools share: the tasks, the peers' installation and a counting loopback model."""

from __future__ import annotations

import argparse
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

import tomllib

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
COMMIT = "git -c user.name=bench -c user.email=bench@example.invalid commit -qm start"


@dataclass
class Task:
    name: str
    file: str
    test_file: str
    command: str
    code: str
    old: str
    new: str
    tests: str
    held_out: str

    @property
    def mended(self) -> str:
        return self.code.replace(self.old, self.new)

    def lay_out(self, folder: Path) -> Path:
        folder.mkdir()
        (folder / self.file).write_text(self.code)
        (folder / self.test_file).write_text(self.tests)
        (folder / ".gitignore").write_text("__pycache__/\n.aider*\n")
        subprocess.run(f"git init -q && git add -A && {COMMIT}", shell=True, cwd=folder, check=True)
        return folder

    def passes(self, project: Path, env: dict[str, str]) -> bool:
        done = subprocess.run(self.command, shell=True, cwd=project, env=env, capture_output=True, check=False)
        return done.returncode == 0


TASKS = {name: Task(name, **task) for name, task in tomllib.loads((HERE / "tasks.toml").read_text()).items()}


def absolute(path: str) -> Path:
    return Path(path).resolve()


def parser(description: str | None, *, regreen: bool = True, peers: bool = True) -> argparse.ArgumentParser:
    flags = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    if regreen:
        flags.add_argument("--regreen", type=absolute, default=ROOT / "build/regreen", help="the program to measure")
    if peers:
        cache = Path.home() / ".cache/regreen-peers"
        flags.add_argument("--peers", type=absolute, default=cache, help="where peers are installed (%(default)s)")
    return flags


def pip_install(peers: Path, package: str, version: str) -> Path:
    """Returns the folder of the package's programs."""
    venv = peers / f"{package}-{version}"
    if not (venv / "installed").exists():
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin/pip", "install", "--quiet", f"{package}=={version}"], check=True)
        (venv / "installed").touch()
    return venv / "bin"


def environment(scratch: Path) -> dict[str, str]:
    """With none of the user's keys or settings."""
    home = scratch / "home"
    home.mkdir(exist_ok=True)
    return {
        "PATH": f"{ROOT}/.venv/bin:{os.environ['PATH']}",
        "HOME": str(home),
        "LANG": "C.UTF-8",
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",  # or the peers' client downloads a price list
    }


@dataclass
class Response:
    status: int
    content_type: str
    body: bytes | Iterator[bytes]


def completion(request: bytes, text: str, call: tuple[str, dict[str, str]] | None = None) -> Response:
    """A Chat Completions reply, streamed if the request asks for that."""
    message: dict[str, Any] = {"role": "assistant", "content": text}
    if call:
        function = {"name": call[0], "arguments": json.dumps(call[1])}
        message["tool_calls"] = [{"index": 0, "id": "call_1", "type": "function", "function": function}]
    choice = {"index": 0, "finish_reason": "tool_calls" if call else "stop"}
    usage = {"prompt_tokens": len(request) // 3, "completion_tokens": 50, "total_tokens": len(request) // 3 + 50}
    reply = {"id": "reply", "created": 0, "model": "bench", "usage": usage}
    if not json.loads(request).get("stream"):
        whole = {**reply, "object": "chat.completion", "choices": [{**choice, "message": message}]}
        return Response(200, "application/json", json.dumps(whole).encode())
    chunk = {**reply, "object": "chat.completion.chunk", "choices": [{**choice, "delta": message}]}
    return Response(200, "text/event-stream", f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode())


class Model:
    """A server on the loopback address. It keeps each request's body, and when it began and ended its answer."""

    def __init__(self, answer: Callable[[bytes], Response]) -> None:
        self.requests: list[bytes] = []
        self.busy: list[tuple[float, float]] = []
        model = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self) -> None:
                started = time.time()
                model.requests.append(self.rfile.read(int(self.headers["Content-Length"])))
                response = answer(model.requests[-1])
                self.send_response(response.status)
                self.send_header("Content-Type", response.content_type)
                if isinstance(response.body, bytes):
                    self.send_header("Content-Length", str(len(response.body)))
                self.end_headers()
                model.busy.append((started, time.time()))
                self.wfile.writelines([response.body] if isinstance(response.body, bytes) else response.body)

            def log_message(self, *_: Any) -> None:
                pass

        self.server = HTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}/v1"

    def __enter__(self) -> Model:
        threading.Thread(target=self.server.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.server.shutdown()
        self.server.server_close()
