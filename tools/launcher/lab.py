"""Starts the programs of java/lab, which call Flink's planner and its generated code directly."""

import argparse
import hashlib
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
from launcher.layout import BUILD, CACHE, JAR, JAVA, LAB_JAR
from launcher.process import LauncherError, announce, attempt

_SIGNATURES = JAVA / "lab/src/main/resources/signatures"
_WORK = BUILD / "lab"
_SHARED = CACHE / "lab"
_FUZZ = "millrace.lab.fuzz.Fuzz"
_FUZZ_FAILED = 2
_QUICK_START = ("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmn128m", "-Xmx1g")
_STEADY = ("-XX:+UseSerialGC", "-Xms1g", "-Xmx1g", "-Xmn256m", "-XX:+AlwaysPreTouch")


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
    options = [*_QUICK_START, *([] if arguments.release else _archive_options())]
    try:
        status = _run(options, _FUZZ, settings, arguments.release or "")
        if status not in (0, _FUZZ_FAILED) and current.is_file():
            query = current.read_text(errors="replace").rstrip()
            raise LauncherError(f"The JVM ended with status {status} amid this query:\n{query}")
    finally:
        current.unlink(missing_ok=True)
    sys.exit(0 if status == 0 else 1)


def run_benchmark(names: str, jvm_options: Sequence[str]) -> NoReturn:
    _build("release")
    options = [*_STEADY, *jvm_options]
    sys.exit(_run(options, "millrace.lab.bench.FunctionBench", [f"only={names}"]))


def measure_costs(jvm_options: Sequence[str]) -> NoReturn:
    _build("release")
    options = [*_STEADY, *jvm_options]
    sys.exit(_run(options, "millrace.lab.bench.CostBench", [f"file={BUILD / 'costs.tsv'}"]))


def _build(preset: str) -> None:
    with exclusive(BUILD):
        jar.build_product(preset)
        jar.build_lab()
        flink.provide()
        _WORK.mkdir(exist_ok=True)


def _run(
    options: Sequence[str], main_class: str, settings: Sequence[str], release: str = ""
) -> int:
    return subprocess.run(_command(options, main_class, settings, release), check=False).returncode


def _command(
    options: Sequence[str], main_class: str, settings: Sequence[str], release: str = ""
) -> list[str]:
    return [
        str(toolchain.java()),
        *options,
        *flink.jvm_options(),
        f"-XX:ErrorFile={_WORK}/hs_err_pid%p.log",
        "-XX:-CreateCoredumpOnCrash",
        "-Dfile.encoding=UTF-8",
        "-Dlog4j2.level=OFF",
        *("-cp", _class_path(JAR, LAB_JAR, release=release), main_class, *settings),
    ]


def _archive_options() -> list[str]:
    """For the classes of Flink's that the fuzzer loads, parsed once for all checkouts."""
    java = toolchain.java().resolve()
    identity = f"{java} {java.stat().st_mtime_ns} {_class_path()}"
    archive = _SHARED / f"{hashlib.sha256(identity.encode()).hexdigest()[:16]}.jsa"
    attempted = archive.with_suffix(".attempted")
    with exclusive(_SHARED):
        if not (archive.is_file() or attempted.is_file()):
            announce("Archiving Flink's classes, for a quicker start")
            _write_archive(java, archive)
            attempted.touch()
    return [f"-XX:SharedArchiveFile={archive}"] if archive.is_file() else []


def _write_archive(java: Path, archive: Path) -> None:
    """A failure leaves none, which only costs time."""
    classes, partial = archive.with_suffix(".classes"), archive.with_suffix(".partial")
    classes.write_text("")
    settings = ["count=100", "family=.*", "only=.*", f"current={os.devnull}"]
    attempt(_command([*_QUICK_START, f"-XX:DumpLoadedClassList={classes}"], _FUZZ, settings))
    # Later JDKs also list the classes that Flink has generated.
    lines = classes.read_text().splitlines(keepends=True)
    classes.write_text("".join(line for line in lines if " source: " not in line))
    dump = [f"-XX:SharedClassListFile={classes}", f"-XX:SharedArchiveFile={partial}"]
    if attempt([java, "-Xshare:dump", *dump, "-cp", _class_path()]).returncode == 0:
        partial.rename(archive)
    classes.unlink()


def _class_path(*ours: Path, release: str = "") -> str:
    """Flink's jars come first, with the planner taken out of the one that hides it."""
    home = flink.cached_home(release)
    jars = [file for file in flink.class_path(home) if "-scala" not in file.name]
    loader = next(file for file in jars if "planner-loader" in file.name)
    planner = _SHARED / "jars" / loader.name.replace("-loader", "")
    with exclusive(planner.parent):
        if not planner.is_file():
            with zipfile.ZipFile(loader) as archive:
                Path(archive.extract("flink-table-planner.jar", planner.parent)).rename(planner)
    return os.pathsep.join(str(planner if file == loader else file) for file in [*jars, *ours])
