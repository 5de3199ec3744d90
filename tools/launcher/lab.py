"""Starts the programs of java/lab, which call Flink's planner and its generated code directly."""

import argparse
import os
import random
import subprocess
import sys
import zipfile
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from launcher import flink, jar, toolchain
from launcher.freshness import exclusive
from launcher.layout import BUILD, JAR, JAVA, LAB_JAR
from launcher.process import LauncherError

_SIGNATURES = JAVA / "lab/src/main/resources/signatures"
_WORK = BUILD / "lab"
_QUICK_START = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmn128m", "-Xmx1g")


def families() -> list[str]:
    return sorted(file.stem for file in _SIGNATURES.glob("*.txt"))


def run_fuzzer(arguments: argparse.Namespace) -> NoReturn:
    _build(arguments.preset)
    current = _WORK / f"current-{os.getpid()}.sql"
    seed = random.randrange(10**9) if arguments.seed is None else arguments.seed
    seconds = arguments.minutes * 60 if arguments.minutes else arguments.seconds
    settings = [
        f"seed={seed}",
        f"count={arguments.count}" if arguments.count else f"seconds={seconds}",
        f"depth={arguments.depth}",
        f"family={arguments.family or '.*'}",
        f"only={arguments.only or '.*'}",
        f"current={current}",
    ]
    try:
        status = _run(_QUICK_START, "millrace.lab.fuzz.Fuzz", settings)
        if status not in (0, 1) and current.is_file():
            query = current.read_text(errors="replace").rstrip()
            raise LauncherError(f"The JVM ended with status {status} amid this query:\n{query}")
    finally:
        current.unlink(missing_ok=True)
    sys.exit(status)


def _build(preset: str) -> None:
    with exclusive(BUILD):
        jar.build_product(preset)
        jar.build_lab()
        flink.provide()
        _WORK.mkdir(exist_ok=True)


def _run(options: Sequence[str], main_class: str, settings: Sequence[str]) -> int:
    class_path = os.pathsep.join(str(file) for file in [*_flink_jars(), JAR, LAB_JAR])
    command = [
        str(toolchain.java()),
        *options,
        *flink.jvm_options(),
        f"-XX:ErrorFile={_WORK}/hs_err_pid%p.log",
        "-XX:-CreateCoredumpOnCrash",
        "-Dfile.encoding=UTF-8",
        "-Dlog4j2.level=OFF",
        *("-cp", class_path, main_class, *settings),
    ]
    return subprocess.run(command, check=False).returncode


def _flink_jars() -> list[Path]:
    """Flink's, with the planner taken out of the jar that hides it."""
    jars = [file for file in flink.class_path() if not file.name.startswith("flink-scala")]
    loader = next(file for file in jars if "planner-loader" in file.name)
    planner = _WORK / loader.name.replace("-loader", "")
    with exclusive(_WORK):
        if not planner.is_file():
            with zipfile.ZipFile(loader) as archive:
                Path(archive.extract("flink-table-planner.jar", _WORK)).rename(planner)
    return [planner if file == loader else file for file in jars]
