"""Builds dist/: GoReleaser's archives, and wheels and an npm package of the same binaries.

Run it with make dist, which passes on VERSION and TARGETS. It publishes nothing.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

from notices import notices
from packaging.version import Version

HERE = Path(__file__).parent
DIST = Path("dist")
WORK = DIST / "work"
DOCS = WORK / "docs"  # what goes with the binary in every archive and package
PACKAGE = json.loads((HERE / "npm/package.json").read_text(encoding="utf-8"))

# Each of Go's targets as Node names it, and as a wheel does. A static binary suits any libc, and Go needs macOS 12.
PLATFORMS = {
    "linux_amd64": ("linux-x64", "manylinux2014_x86_64 manylinux_2_17_x86_64 musllinux_1_1_x86_64"),
    "linux_arm64": ("linux-arm64", "manylinux2014_aarch64 manylinux_2_17_aarch64 musllinux_1_1_aarch64"),
    "darwin_amd64": ("darwin-x64", "macosx_12_0_x86_64"),
    "darwin_arm64": ("darwin-arm64", "macosx_12_0_arm64"),
    "windows_amd64": ("win32-x64", "win_amd64"),
    "windows_arm64": ("win32-arm64", "win_arm64"),
}

# The versions that Go, npm and pip all accept, and put in the same order.
NUMBER = r"(0|[1-9][0-9]*)"
VERSION = re.compile(rf"{NUMBER}\.{NUMBER}\.{NUMBER}(-(alpha|beta|rc|dev)\.{NUMBER})?")


def git(*args: str) -> str:
    return subprocess.check_output(["git", *args], encoding="utf-8").strip()


def choose_version(committed: datetime) -> str:
    """Returns VERSION, or else the tag of a commit with no edits, or else a version from the commit's time."""
    tags = [] if git("status", "--porcelain") else git("tag", "--points-at", "HEAD", "--list", "v[0-9]*").split()
    versions = [v.removeprefix("v") for v in os.environ.get("VERSION", "").split() or tags]
    for version in versions:
        if not VERSION.fullmatch(version):
            sys.exit(f"dist: {version} is not a version for both pip and npm; set VERSION like 1.2.3 or 1.2.3-rc.1")
    return max(versions, key=Version, default=f"0.0.0-dev.{committed:%Y%m%d%H%M%S}")


def choose_targets() -> list[str]:
    targets = sorted(set(os.environ.get("TARGETS", "").split() or PLATFORMS))
    if unknown := [target for target in targets if target not in PLATFORMS]:
        sys.exit(f"dist: TARGETS has {', '.join(unknown)}; choose from {', '.join(PLATFORMS)}")
    return targets


def put(path: Path, content: Path | str, mode: int = 0o644) -> None:
    """Writes a file's content or a text, with a mode that does not depend on the umask."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.read_bytes() if isinstance(content, Path) else content.encode())
    path.chmod(mode)


def archives(version: str, committed: datetime, targets: list[str]) -> dict[str, Path]:
    """Runs GoReleaser, and returns each target's binary."""
    # GoReleaser has no flag to archive only some targets.
    config = Path(".goreleaser.yaml").read_text(encoding="utf-8")
    put(WORK / "goreleaser.yaml", re.sub(r"targets: \[.*\]", f"targets: {json.dumps(targets)}", config))
    command = ["goreleaser", "release", "--snapshot", "--timeout", "2h", "--config", str(WORK / "goreleaser.yaml")]
    subprocess.run(command, env=os.environ | {"VERSION": version, "DATE": committed.isoformat()}, check=True)
    binaries = {}
    for artifact in json.loads((WORK / "goreleaser/artifacts.json").read_bytes()):
        if artifact["type"] == "Archive":
            shutil.move(artifact["path"], DIST)
        elif artifact["type"] == "Binary":
            binaries[f"{artifact['goos']}_{artifact['goarch']}"] = Path(artifact["path"])
    return binaries


def wheel(version: str, tags: str, binary: Path | None) -> None:
    """Packs a wheel whose script is the binary itself. With no binary, its command says that there is none."""
    root = WORK / "wheel" / tags.split()[0]
    stem = f"{PACKAGE['name'].replace('-', '_')}-{Version(version)}"
    info = root / f"{stem}.dist-info"
    if binary:
        put(root / f"{stem}.data/scripts" / binary.name, binary, 0o755)
    else:
        put(root / "assay_unsupported.py", HERE / "assay_unsupported.py")
        put(info / "entry_points.txt", "[console_scripts]\nassay = assay_unsupported:main\n")
    metadata = [
        "Metadata-Version: 2.4",
        f"Name: {PACKAGE['name']}",
        f"Version: {Version(version)}",
        f"Summary: {PACKAGE['description']}",
        "Classifier: Private :: Do Not Upload",  # PyPI refuses a wheel with this
        "Description-Content-Type: text/markdown",
    ]
    for file in sorted(DOCS.iterdir()):
        if file.name != "README.md":
            put(info / "licenses" / file.name, file)
            metadata.append(f"License-File: {file.name}")
    put(info / "METADATA", "\n".join([*metadata, "", (DOCS / "README.md").read_text(encoding="utf-8")]))
    layout = ["Wheel-Version: 1.0", "Generator: assay", f"Root-Is-Purelib: {str(not binary).lower()}"]
    put(info / "WHEEL", "\n".join([*layout, *(f"Tag: py3-none-{tag}" for tag in tags.split()), ""]))
    subprocess.run([sys.executable, "-m", "wheel", "pack", "--dest-dir", DIST, root], check=True)


def npm(version: str, binaries: dict[str, Path]) -> None:
    """Packs every binary in one package, so that installing it from a file asks no registry for another."""
    root = WORK / "npm"
    shutil.copytree(DOCS, root)
    put(root / "package.json", json.dumps(PACKAGE | {"version": version}, indent=2) + "\n")
    put(root / "assay.cjs", HERE / "npm/assay.cjs", 0o755)
    for target, binary in binaries.items():
        put(root / "bin" / PLATFORMS[target][0] / binary.name, binary, 0o755)
    subprocess.run(["npm", "pack", "--offline", "--loglevel=warn", root.resolve()], cwd=DIST, check=True)


def main() -> None:
    os.environ["SOURCE_DATE_EPOCH"] = git("show", "--no-patch", "--format=%ct", "HEAD")  # wheel reads it
    committed = datetime.fromtimestamp(int(os.environ["SOURCE_DATE_EPOCH"]), UTC)
    version, targets = choose_version(committed), choose_targets()

    shutil.rmtree(DIST, ignore_errors=True)
    put(DOCS / "README.md", HERE / "README.md")
    put(DOCS / "THIRD_PARTY_NOTICES.txt", notices(targets))
    licences = list(Path().glob("LICEN[CS]E*"))
    for licence in licences:
        put(DOCS / licence.name, licence)

    binaries = archives(version, committed, targets)
    for target in targets:
        wheel(version, PLATFORMS[target][1], binaries[target])
    wheel(version, "any", None)
    npm(version, binaries)

    shutil.rmtree(WORK)
    sums = [f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n" for file in sorted(DIST.iterdir())]
    put(DIST / "SHA256SUMS", "".join(sums))
    print(f"dist: version {version} is in {DIST}/")
    if not licences:
        print("dist: Assay has no LICENSE file, so these files state no terms for its own code")


if __name__ == "__main__":
    main()
