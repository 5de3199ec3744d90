"""Gets packages from the machine's own apt sources: installed as root, else only unpacked."""

import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from launcher.freshness import exclusive
from launcher.layout import CACHE
from launcher.process import announce, attempt, output_of

_HOME = CACHE / "debian"
UNPACKED_PREFIX = _HOME / "root" / "usr"


def is_available() -> bool:
    return shutil.which("apt-get") is not None


def install(packages: Sequence[str]) -> bool:
    """Installs for the whole machine. False if we may not, or if apt cannot."""
    if not is_available() or os.geteuid() != 0:
        return False
    announce(f"Installing {', '.join(packages)} with apt-get")
    apt = ["env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-oDPkg::Lock::Timeout=300"]
    command = [*apt, "install", "--yes", "--no-install-recommends", *packages]
    result = attempt(command)
    if result.returncode != 0:
        attempt([*apt, "update"])
        result = attempt(command)
    if result.returncode != 0:
        announce(f"apt-get failed:\n{result.stdout.rstrip()}")
    return result.returncode == 0


def unpack(packages: Sequence[str], families: Sequence[str]) -> None:
    """Unpacks below UNPACKED_PREFIX, with the dependencies whose names start with a family's."""
    announce(f"Unpacking {', '.join(packages)} into {_HOME}")
    with exclusive(_HOME), tempfile.TemporaryDirectory(dir=_HOME) as downloads:
        # The machine's package lists may be missing or stale, and only root can renew them.
        (_HOME / "lists" / "partial").mkdir(parents=True, exist_ok=True)
        private = [f"-oDir::State::Lists={_HOME / 'lists'}", f"-oDir::Cache={downloads}"]
        output_of(["apt-get", *private, "update"])
        depends = output_of(
            ["apt-cache", *private, "depends", "--recurse", "--important", *packages]
        )
        needed = re.findall(r"Depends: (\S+)", depends)
        related = [package for package in needed if package.startswith(tuple(families))]
        output_of(["apt-get", *private, "download", *{*packages, *related}], cwd=Path(downloads))
        for archive in Path(downloads).glob("*.deb"):
            output_of(["dpkg-deb", "--extract", archive, UNPACKED_PREFIX.parent])
