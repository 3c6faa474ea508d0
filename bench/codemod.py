#!/usr/bin/env python3
"""Measures the judging of one codemod against one cold run of tsc. Run scripts/setup --tests first.

usage: bench/codemod.py [ROUNDS]

Each round is set against the runs of tsc just before and after it. The first attempt loads the tools, and the
accepted one also runs the test that is delivered.
"""

from __future__ import annotations

import itertools
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ATTEMPTS = 5

# It misses the last variation, so that each attempt is judged in full and then sent back, until the last mends that.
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

ESLINT = """const parser = require("@typescript-eslint/parser");
module.exports = [{ files: ["**/*.ts"], languageOptions: { parser }, rules: { "prefer-const": "error" } }];
"""


def lay_out(project: Path) -> None:
    variations = [f"export const rows{n} = (await tables[{n}].fetchAll()).map((row) => row.id);" for n in range(19)]
    codemods = [CODEMOD.replace("NUMBER", str(n)) for n in range(ATTEMPTS)]
    codemods[-1] = codemods[-1].replace("j(file.source)", """j(file.source.replace("['fetchAll']", ".fetchAll"))""")
    replies = [{"text": f"__BEGIN__\n{codemod}__END__"} for codemod in codemods]
    files = {
        "mod/description.md": "fetchAll is now list.\n",
        "mod/example-input.ts": "users.fetchAll();\n",
        "mod/example-output.ts": "users.list();\n",
        "mod/input-variations.md": "".join(f"```ts\n{code}\n```\n" for code in [*variations, "db['fetchAll']();"]),
        **{f"other{n}.ts": f"export const first{n} = tables[{n}].first();\n" for n in range(20)},
        "eslint.config.cjs": ESLINT,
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


def judging(project: Path) -> list[float]:
    """The seconds of each attempt. Replies are replayed, so the model takes none."""
    flags = ["--model", "replay/replies.jsonl", "--protocol", "text", "--restarts", "0", "--dry-run"]
    command = [str(ROOT / "build/regreen"), "codemod", "mod", *flags, "--max-attempts", str(ATTEMPTS)]
    with subprocess.Popen(command, cwd=project, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as run:
        lines = [(time.perf_counter(), line) for line in run.stderr or []]
    moments = [moment for moment, line in lines if line.startswith(("mod: before", "mod: attempt"))]
    if run.returncode != 0 or len(moments) != ATTEMPTS + 1:
        sys.exit("".join(line for _, line in lines) + f"The codemod was not accepted at attempt {ATTEMPTS}.")
    return [end - start for start, end in itertools.pairwise(moments)]


def main() -> None:
    ratios: dict[str, list[float]] = {"the first attempt": [], "a later attempt": [], "the accepted attempt": []}
    with tempfile.TemporaryDirectory() as scratch:
        project = Path(scratch)
        lay_out(project)
        colds = [cold_tsc(project)]
        for _ in range(int(sys.argv[1]) if sys.argv[1:] else 5):
            first, *later, last = judging(project)
            colds.append(cold_tsc(project))
            tsc = statistics.mean(colds[-2:])
            times = (first, statistics.median(later), last)
            print(f"cold tsc {tsc:.2f} s, attempts", *(f"{seconds:.2f} s" for seconds in times), flush=True)
            for found, seconds in zip(ratios.values(), times, strict=True):
                found.append(seconds / tsc)
    for name, found in ratios.items():
        print(f"{name}: {statistics.median(found):.2f} times one cold tsc ({min(found):.2f} to {max(found):.2f})")


if __name__ == "__main__":
    main()
