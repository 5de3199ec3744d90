"""The commands for a user's own Flink: putting the jar into it, and examining it."""

import argparse
import os
import re
import shutil
import zipfile
from pathlib import Path
from typing import NoReturn

from launcher import flags, flink, jar, toolchain
from launcher.layout import JAR
from launcher.process import LauncherError, announce

_MARK = "META-INF/millrace/planner-factory"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "home", nargs="?", metavar="FLINK_HOME", help="a Flink installation (default: $FLINK_HOME)"
    )
    flags.add_preset(parser)


def add_doctor_arguments(parser: argparse.ArgumentParser) -> None:
    add_arguments(parser)
    flags.add_flink_options(parser)


def install(arguments: argparse.Namespace) -> None:
    lib = _home(arguments) / "lib"
    require_fit(lib.parent)
    jar.provide_product(arguments.preset)
    target = lib / JAR.name
    others = [copy for copy in _copies_in(lib) if copy != target]
    # In one step, so that a running JVM keeps a whole jar.
    partial = lib / f".{JAR.name}.partial"
    shutil.copyfile(JAR, partial)
    partial.chmod(0o644)
    partial.replace(target)
    for copy in others:
        copy.unlink()
        announce(f"Removed {copy}, another copy")
    announce(f"Installed {target}. Do so on every machine, and restart Flink's processes.")


def doctor(arguments: argparse.Namespace) -> NoReturn:
    home = _home(arguments)
    _version(home / "lib")
    jars = flink.class_path(home)
    if not _copies_in(home / "lib"):
        jar.provide_product(arguments.preset)
        jars.insert(0, JAR)
    java = str(toolchain.java_runtime(at_least=11))
    options = ["-Dlog4j2.level=OFF", *_temporary_folder(home)]
    class_path = os.pathsep.join(map(str, jars))
    doctor = ["millrace.Doctor", str(home), *arguments.options]
    os.execv(java, [java, *options, "-cp", class_path, *doctor])


def require_fit(home: Path) -> None:
    line, *_ = flink.lines_of([_version(home / "lib")])
    known = flink.lines_of(flink.releases())
    if line not in known:
        raise LauncherError(f"{home} is Flink {line}, and the jar is for {', '.join(known)}.")


def _copies_in(lib: Path) -> list[Path]:
    """Millrace's jars, under any name. Flink takes those of subfolders too."""
    return [file for file in sorted(lib.rglob("*.jar")) if is_ours(file)]


def is_ours(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return _MARK in archive.namelist()
    except (zipfile.BadZipFile, OSError):
        return False


def _home(arguments: argparse.Namespace) -> Path:
    given = arguments.home or os.environ.get("FLINK_HOME")
    if not given:
        raise LauncherError("Name the folder of a Flink installation, or set FLINK_HOME.")
    return Path(given).absolute()


def _version(lib: Path) -> str:
    for file in lib.glob("flink-dist*.jar"):
        if version := re.search(r"-(\d+\.\d+[\w.-]*)\.jar$", file.name):
            return version[1]
    raise LauncherError(f"{lib.parent} is no Flink installation: it has no lib/flink-dist jar.")


def _temporary_folder(home: Path) -> list[str]:
    """The JVM option with which the installation chooses it, if it does."""
    return re.findall(r"-Djava\.io\.tmpdir=[^\s'\"]+", flink.settings(home))[-1:]
