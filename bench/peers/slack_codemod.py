#!/usr/bin/env python3
"""Measures @slack/enzyme-to-rtl-codemod without its model. bench/enzyme.py measures regreen on the same projects.

Each PROJECT is a git repository with its packages installed, in which `npx jest` runs the tests. It is not changed:
the codemod gets a copy of its last commit.
"""

from __future__ import annotations

import json
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from harness import absolute, parser

VERSION = "0.0.3"
CONVERT = """
const { convertWithAST } = require(process.argv[1]);
for (const filePath of process.argv.slice(2)) {
  convertWithAST({ filePath, testId: "data-testid", astTransformedFilePath: filePath });
}
"""
IMPORTS_ENZYME = re.compile(r"""(?:from |require\()['"]enzyme['"]""")


def install(peers: Path) -> Path:
    folder = peers / f"enzyme-to-rtl-codemod-{VERSION}"
    package = folder / "node_modules/@slack/enzyme-to-rtl-codemod"
    if not package.exists():
        quiet = ["--ignore-scripts", "--legacy-peer-deps", "--no-audit", "--no-fund", "--silent"]
        npm = ["npm", "install", "--prefix", str(folder), *quiet]
        subprocess.run([*npm, f"@slack/enzyme-to-rtl-codemod@{VERSION}"], check=True)
    return package


def jest(copy: Path, files: list[str]) -> dict[str, list[str]]:
    """The status of each case, by file. A file that does not load has none."""
    report = copy.parent / "report.json"
    report.unlink(missing_ok=True)
    # Older suites leave promises rejected, which would end the whole run.
    command = ["node", "--unhandled-rejections=warn", "node_modules/.bin/jest", "--runInBand", "--json"]
    command += [f"--outputFile={report}", "--runTestsByPath", *files]
    done = subprocess.run(command, cwd=copy, capture_output=True, text=True, check=False)
    if not report.exists():
        raise SystemExit(f"Jest wrote no report:\n{done.stderr[-2000:]}")
    return {
        str(Path(file["name"]).relative_to(copy)): [case["status"] for case in file["assertionResults"]]
        for file in json.loads(report.read_text())["testResults"]
    }


def measure(project: Path, codemod: Path, copy: Path) -> Counter[str]:
    copy.mkdir()
    archive = subprocess.run(["git", "archive", "HEAD"], cwd=project, capture_output=True, check=True).stdout
    subprocess.run(["tar", "x"], cwd=copy, input=archive, check=True)
    tests = [path for path in copy.rglob("*") if re.search(r"\.(spec|test)\.[jt]sx?$", path.name)]
    files = sorted(str(path.relative_to(copy)) for path in tests if IMPORTS_ENZYME.search(path.read_text()))
    (copy / "node_modules").symlink_to(project / "node_modules")

    before = jest(copy, files)
    subprocess.run(["node", "-e", CONVERT, codemod, *files], cwd=copy, capture_output=True, check=True)
    converted = [file for file in files if not IMPORTS_ENZYME.search((copy / file).read_text())]
    after = jest(copy, converted) if converted else {}
    return Counter(
        {
            "files": len(files),
            "files that no longer import Enzyme": len(converted),
            "of those, files that load": sum(map(bool, after.values())),
            "of those, files that pass": sum("passed" in cases and "failed" not in cases for cases in after.values()),
            "cases in all the files": sum(map(len, before.values())),
            "cases that pass before": sum(cases.count("passed") for cases in before.values()),
            "cases that pass without Enzyme": sum(cases.count("passed") for cases in after.values()),
        }
    )


def report(name: str, counts: Counter[str]) -> None:
    print(name, *(f"  {what}: {count}" for what, count in counts.items()), sep="\n", flush=True)


def main() -> None:
    flags = parser(__doc__, regreen=False)
    flags.add_argument("projects", metavar="PROJECT", type=absolute, nargs="+")
    options = flags.parse_args()
    codemod = install(options.peers)
    total: Counter[str] = Counter()
    for project in options.projects:
        with tempfile.TemporaryDirectory() as scratch:
            counts = measure(project, codemod, absolute(scratch) / project.name)
        report(project.name, counts)
        total.update(counts)
    report("together", total)


if __name__ == "__main__":
    main()
