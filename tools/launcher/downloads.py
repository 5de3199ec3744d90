"""Folders that are fetched once into the cache, and linked into a checkout's build folder."""

import hashlib
import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from launcher import maven
from launcher.freshness import exclusive
from launcher.layout import JAVA
from launcher.process import announce, output_of

_IN_FLINK = "commons-compress,commons-io,commons-lang3,jsr305,lz4-java,slf4j-api,snappy-java"


def cached(folder: Path, what: str, fill: Callable[[Path], None]) -> Path:
    """`folder`, which is whole or absent. `fill` makes it under another name if need be."""
    with exclusive(folder.parent):
        if not folder.is_dir():
            announce(f"Fetching {what} into {folder}")
            with tempfile.TemporaryDirectory(dir=folder.parent) as temporary:
                partial = Path(temporary) / folder.name
                fill(partial)
                partial.rename(folder)
    return folder


def link(path: Path, target: Path) -> None:
    if path.resolve() != target.resolve():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        path.symlink_to(target)


def fingerprint(pom: Path) -> str:
    """Changes with `pom`, and with the versions that it takes from the parent."""
    text = pom.read_text()
    used = set(re.findall(r"\$\{([.\w]+version)\}", text))
    declared = re.findall(r"<([.\w]+version)>([^<]*)", (JAVA / "pom.xml").read_text())
    versions = [version for version in declared if version[0] in used]
    return hashlib.sha256(ascii([versions, text]).encode()).hexdigest()[:16]


def copy_jars(pom: Path, profile: str, home: Path, *, beside_flink: bool, goal: str = "") -> None:
    """Fills a folder of `home` with the jars of a profile, less Flink's own if they join those."""
    options = [f"-P{profile}", f"-DoutputDirectory={home / profile}", "-DincludeScope=runtime"]
    if beside_flink:
        options.append(f"-DexcludeArtifactIds={_IN_FLINK}")
    goal = goal or maven.dependency_goal("copy-dependencies")
    output_of(maven.command("--quiet", *options, goal, pom=pom))
