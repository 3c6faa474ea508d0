#!/usr/bin/env python3
"""Measures how regreen scales with jobs and with tasks. Run scripts/setup first.

usage: bench/fleet.py [jobs | tasks]
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from fix import ROOT, peak_megabytes

RECIPE = "files = ['notes/**']\nmatch = 'old'\nprompt = 'Say new.'\nchecks = ['test -s {file}']\n"
CHUNK = {"choices": [{"index": 0, "delta": {"content": "__BEGIN__\nthe new way\n__END__"}, "finish_reason": "stop"}]}


class Model(ThreadingHTTPServer):
    request_queue_size = 128
    seconds_a_reply = 0.0


class Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(self.server.seconds_a_reply)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(f"data: {json.dumps(CHUNK)}\n\ndata: [DONE]\n\n".encode())

    def log_message(self, *_: object) -> None:
        pass


def migrate(model: Model, project: Path, tasks: int, jobs: int) -> tuple[float, float]:
    """Gives the seconds and the peak megabytes."""
    for number in range(tasks):
        path = project / f"notes/{number // 100}/{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("the old way\n")
    (project / "recipe.toml").write_text(RECIPE)
    flags = ["--model", "compat/m", "--base-url", f"http://127.0.0.1:{model.server_port}", "--protocol", "text"]
    command = [str(ROOT / "build/regreen"), "migrate", ".", "notes", "--jobs", str(jobs), *flags]
    started = time.perf_counter()
    process = subprocess.Popen(command, cwd=project, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peak = peak_megabytes(process)
    if process.wait() != 0:
        raise SystemExit(f"regreen exited with {process.returncode}")
    return time.perf_counter() - started, peak


def measure_jobs(model: Model, scratch: Path) -> None:
    model.seconds_a_reply = 1
    one, many = (migrate(model, scratch / f"jobs-{jobs}", 320, jobs)[0] for jobs in (1, 32))
    print(f"320 tasks with 32 jobs against 1: {one / many:.1f} times as fast", flush=True)


def open_page(page: Path) -> tuple[float, bytes]:
    """Gives the seconds, with the browser's own start, and what the page made of itself."""
    browser = ["chromium", "--headless", "--disable-background-networking", f"--user-data-dir={page.parent}/browser"]
    if os.geteuid() == 0:
        browser.append("--no-sandbox")  # Chromium has none for root
    started = time.perf_counter()
    shown = subprocess.run([*browser, "--dump-dom", page.as_uri()], capture_output=True, check=True)
    return time.perf_counter() - started, shown.stdout


def measure_tasks(model: Model, scratch: Path) -> None:
    model.seconds_a_reply = 0
    (few, _), (many, peak) = (migrate(model, scratch / str(tasks), tasks, 8) for tasks in (1000, 10_000))
    print(f"10,000 tasks against 1,000: {many / few:.1f} times as long, in {peak:.0f} MB", flush=True)
    started = time.perf_counter()
    subprocess.run([ROOT / "build/regreen", "report", "--html", "../page.html"], cwd=scratch / "10000", check=True)
    written = time.perf_counter() - started
    (scratch / "empty.html").touch()
    open_page(scratch / "empty.html")  # The first start also makes a profile.
    (empty, _), (opened, shown) = (open_page(scratch / name) for name in ("empty.html", "page.html"))
    if b"10,000 of 10,000 tasks" not in shown:
        raise SystemExit("the page did not build itself")
    print(f"their report: written in {written:.1f} s, and opened in {opened:.1f} s; an empty page in {empty:.1f} s")


def main() -> None:
    model = Model(("127.0.0.1", 0), Handler)
    threading.Thread(target=model.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as scratch:
        for name, measure in {"jobs": measure_jobs, "tasks": measure_tasks}.items():
            if sys.argv[1:] in ([], [name]):
                measure(model, Path(scratch))


if __name__ == "__main__":
    main()
