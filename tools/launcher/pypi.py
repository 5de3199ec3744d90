"""Gets programs from PyPI into a private virtual environment, never into the user's own."""

import sys
from pathlib import Path

from launcher import debian
from launcher.freshness import exclusive
from launcher.layout import CACHE
from launcher.process import Command, LauncherError, announce, attempt, output_of

HOME = CACHE / f"python-{sys.version_info.major}.{sys.version_info.minor}"
_BIN = HOME / "venv" / "bin"


def pip() -> Command:
    with exclusive(HOME):
        if not ((_BIN / "pip").exists() and (_BIN / "python").exists()):
            _create_environment()
    return [interpreter(), "-m", "pip", "--disable-pip-version-check"]


def interpreter() -> Path:
    return _BIN / "python"


def program(name: str, version: str) -> Path:
    """The program of the package with the same name, installed on first use."""
    command = [*pip(), "install", f"{name}=={version}"]
    installed = _BIN.parent / f"{name}.version"
    with exclusive(HOME):
        if not installed.is_file() or installed.read_text() != version:
            announce(f"Installing {name} {version} into {HOME}")
            output_of(command)
            installed.write_text(version)
    return _BIN / name


def _create_environment() -> None:
    command: Command = [sys.executable, "-m", "venv", "--clear", _BIN.parent]
    result = attempt(command)
    if result.returncode != 0 and debian.install(["python3-venv"]):
        result = attempt(command)
    if result.returncode != 0:
        raise LauncherError(
            f"Python cannot create a virtual environment:\n{result.stdout.rstrip()}\n"
            "On Debian and Ubuntu, run: sudo apt-get install python3-venv"
        )
