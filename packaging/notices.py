"""Gathers the licences and notices of all the code that is compiled into the command."""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path

LEGAL = re.compile(r"(THIRD_PARTY_)?(LICEN[CS]ES?|COPYING|NOTICE|PATENTS)([-_.](?!go$)\w+)*", re.IGNORECASE)
PACKAGE = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}\t{{$.Dir}}{{end}}{{end}}"


def go(*args: str, **env: str) -> list[str]:
    return subprocess.check_output(["go", *args], env=os.environ | env, encoding="utf-8").splitlines()


def legal_files(folder: Path) -> Iterator[Path]:
    for path in folder.iterdir():
        if LEGAL.fullmatch(path.name):
            yield from (file for file in (path, *path.rglob("*")) if file.is_file())


def notices(targets: Iterable[str]) -> str:
    """Returns one text for targets such as linux_amd64, each of which may link other packages."""
    version, root = go("env", "GOVERSION", "GOROOT")
    modules = {(f"The Go standard library, {version}", Path(root)): set(legal_files(Path(root)))}
    for target in targets:
        system, arch = target.split("_")
        for line in go("list", "-deps", "-f", PACKAGE, "./cmd/assay", GOOS=system, GOARCH=arch, CGO_ENABLED="0"):
            name, root, package = line.split("\t")
            # A package that was copied into a module can have a licence of its own.
            for folder in (Path(package), *Path(package).parents):
                if folder.is_relative_to(root):
                    modules.setdefault((name, Path(root)), set()).update(legal_files(folder))

    parts = ["The assay command includes the software below, under these terms.\n"]
    for (name, folder), files in sorted(modules.items()):
        if not files:
            raise SystemExit(f"dist: {name} has no licence file in {folder}, so it cannot be shipped")
        for file in sorted(files):
            text = file.read_text(encoding="utf-8").rstrip()
            parts.append(f"==== {name}: {file.relative_to(folder).as_posix()}\n\n{text}\n")
    return "\n".join(parts)
