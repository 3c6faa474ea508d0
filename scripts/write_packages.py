"""Wraps an installed tree with a self-contained binary as a tarball, a .deb, a Python wheel and an npm package."""

import argparse
import base64
import hashlib
import json
import shutil
import stat
import subprocess
import tarfile
import tempfile
import zipfile
from dataclasses import dataclass
from pathlib import Path

SUMMARY = "Unattended code changes, kept only on evidence"
DEBIAN_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "arm64"}
NPM_CPUS = {"x86_64": "x64", "aarch64": "arm64"}


@dataclass(frozen=True)
class Build:
    tree: Path
    version: str
    machine: str

    @property
    def name(self) -> str:
        return f"regreen-{self.version}-linux-{self.machine}"

    @property
    def binary(self) -> Path:
        return self.tree / "bin/regreen"

    @property
    def docs(self) -> Path:
        return self.tree / "share/doc/regreen"


def owned_by_root(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = "root"
    return member


def write_tar(folder: Path, top: str, archive: Path) -> None:
    with tarfile.open(archive, "w:gz") as tar:
        tar.add(folder, top, filter=owned_by_root)


def write_deb(build: Build, stage: Path, output: Path) -> None:
    shutil.copytree(build.tree, stage / "usr")
    architecture = DEBIAN_ARCHITECTURES[build.machine]
    fields = {
        "Package": "regreen",
        "Version": build.version,
        "Architecture": architecture,
        "Maintainer": "The regreen project",
        "Depends": "git, libc6 (>= 2.31)",
        "Recommends": "bubblewrap, ca-certificates",
        "Section": "devel",
        "Priority": "optional",
        "Description": SUMMARY,
    }
    (stage / "DEBIAN").mkdir()
    (stage / "DEBIAN/control").write_text("".join(f"{name}: {value}\n" for name, value in fields.items()))
    deb = output / f"regreen_{build.version}_{architecture}.deb"
    subprocess.run(["dpkg-deb", "--root-owner-group", "-Zxz", "--build", stage, deb], check=True)


def write_wheel(build: Build, output: Path) -> None:
    name, tag = f"regreen-{build.version}", f"py3-none-manylinux_2_31_{build.machine}"
    info = f"{name}.dist-info"
    program = f"{name}.data/scripts/regreen"
    metadata = f"Metadata-Version: 2.1\nName: regreen\nVersion: {build.version}\nSummary: {SUMMARY}\nLicense: MIT\n"
    files = {
        program: build.binary.read_bytes(),
        f"{info}/METADATA": metadata.encode(),
        f"{info}/WHEEL": f"Wheel-Version: 1.0\nGenerator: regreen\nRoot-Is-Purelib: false\nTag: {tag}\n".encode(),
    }
    for licence in [build.docs / "LICENSE", *sorted((build.docs / "licences").iterdir())]:
        files[f"{info}/licenses/{licence.name}"] = licence.read_bytes()
    record = ""
    for path, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        record += f"{path},sha256={digest},{len(content)}\n"
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    with zipfile.ZipFile(output / f"{name}-{tag}.whl", "w") as wheel:
        for path, content in files.items():
            entry = zipfile.ZipInfo(path)
            entry.external_attr = (stat.S_IFREG | (0o755 if path == program else 0o644)) << 16
            wheel.writestr(entry, content, zipfile.ZIP_DEFLATED)


def write_npm_package(build: Build, stage: Path, output: Path) -> None:
    shutil.copytree(build.binary.parent, stage / "bin")
    shutil.copytree(build.docs / "licences", stage / "licences")
    for name in ("LICENSE", "README.md"):
        shutil.copy(build.docs / name, stage)
    manifest = {
        "name": "regreen",
        "version": build.version,
        "description": SUMMARY,
        "license": "MIT",
        "bin": {"regreen": "bin/regreen"},
        "os": ["linux"],
        "cpu": [NPM_CPUS[build.machine]],
        "libc": ["glibc"],
    }
    (stage / "package.json").write_text(json.dumps(manifest, indent=2) + "\n")
    write_tar(stage, "package", output / f"{build.name}.npm.tgz")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tree", type=Path, help="what `cmake --install` wrote")
    parser.add_argument("version")
    parser.add_argument("machine", choices=sorted(NPM_CPUS))
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    build, output = Build(arguments.tree, arguments.version, arguments.machine), arguments.output
    output.mkdir(parents=True, exist_ok=True)
    shutil.copy(build.binary, output / build.name)
    write_tar(build.tree, build.name, output / f"{build.name}.tar.gz")
    write_wheel(build, output)
    with tempfile.TemporaryDirectory() as scratch:
        write_deb(build, Path(scratch, "deb"), output)
        write_npm_package(build, Path(scratch, "npm"), output)


if __name__ == "__main__":
    main()
