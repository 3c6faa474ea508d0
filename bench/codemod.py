#!/usr/bin/env python3
"""Measures the judging of one codemod against one cold run of tsc. Run scripts/setup --tests first."""

from __future__ import annotations

import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ATTEMPTS = 6

# It misses the last variation, so that every attempt is judged in full and then sent back.
CODEMOD = """import type { API, FileInfo } from "jscodeshift";

export default function attemptNUMBER(file: FileInfo, api: API): string {
  const j = api.jscodeshift;
  const root = j(file.source);
  root.find(j.MemberExpression, { property: { name: "fetchAll" } }).forEach((path) => {
    path.node.property = j.identifier("list");
  });
  return root.toSource();
}
"""


def lay_out(project: Path) -> None:
    variations = [f"export const rows{n} = (await tables[{n}].fetchAll()).map((row) => row.id);" for n in range(19)]
    replies = [{"text": f"__BEGIN__\n{CODEMOD.replace('NUMBER', str(n))}__END__"} for n in range(ATTEMPTS)]
    files = {
        "mod/description.md": "fetchAll is now list.\n",
        "mod/example-input.ts": "users.fetchAll();\n",
        "mod/example-output.ts": "users.list();\n",
        "mod/input-variations.md": "".join(f"```ts\n{code}\n```\n" for code in [*variations, "db['fetchAll']();"]),
        "cold.ts": CODEMOD,
        "replies.jsonl": "".join(json.dumps(reply) + "\n" for reply in replies),
    }
    (project / "mod").mkdir()
    for name, text in files.items():
        (project / name).write_text(text)
    (project / "node_modules").symlink_to(ROOT / "node_modules")


def cold_tsc(project: Path) -> float:
    started = time.perf_counter()
    flags = [
        "--strict",
        "--noEmit",
        "--skipLibCheck",
        "--esModuleInterop",
        "--target",
        "es2022",
        "--module",
        "commonjs",
    ]
    subprocess.run(["node_modules/.bin/tsc", *flags, "cold.ts"], cwd=project, check=True)
    return time.perf_counter() - started


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch)
        lay_out(project)
        flags = ["--model", "replay/replies.jsonl", "--protocol", "text", "--restarts", "0"]
        command = [str(ROOT / "build/regreen"), "codemod", "mod", *flags, "--max-attempts", str(ATTEMPTS)]
        with subprocess.Popen(command, cwd=project, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
            moments = [time.perf_counter() for line in process.stderr or [] if line.startswith(b"mod: ")]
        first, *later = (end - start for start, end in zip(moments, moments[1:], strict=False))
        tsc = statistics.median(cold_tsc(project) for _ in range(3))
        print(f"against one cold tsc: the first attempt {first / tsc:.2f} times,", end=" ")
        print(f"and the {len(later)} later ones {statistics.median(later) / tsc:.2f} times")


if __name__ == "__main__":
    main()
