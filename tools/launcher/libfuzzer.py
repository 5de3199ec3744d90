"""Runs libFuzzer over the decoders, starting from what the formats' differential tests feed them.

native/fuzz/decoder_fuzzer.cc says what an input is.
"""

import argparse
import re
import shutil
import struct
from collections import defaultdict
from pathlib import Path

from launcher import debian, native, suites, toolchain
from launcher.freshness import Stamp, exclusive
from launcher.layout import BUILD, JAVA, ROOT, files_under
from launcher.process import LauncherError, announce, attempt, quoted

_WORK = BUILD / "fuzz"
_SETUPS = _WORK / "setups"
_SEED_SOURCES = (
    ROOT / "tests/src/test/java/millrace/tests/formats",
    JAVA / "connectors/formats/src/main/java",
)
_CLANG = toolchain.Packages("clang-14 libclang-rt-14-dev", "clang14 compiler-rt14")
_LIMITS = ("-max_len=4096", "-timeout=10", "-rss_limit_mb=3072", "-malloc_limit_mb=512")
_MAX_SEEDS = 1500
_MESSAGE, _FILE = 0, 1
_REPORT_LINES = 60


def run(arguments: argparse.Namespace) -> None:
    with exclusive(_WORK):
        _provide_setups(arguments.preset)
        formats = _setups_by_format(arguments.only or ".*")
        _provide_clang()
        with exclusive(BUILD):
            target = native.build_decoder_fuzzer()
        total = arguments.minutes * 60 if arguments.minutes else arguments.seconds
        options = [f"-max_total_time={max(total // len(formats), 1)}"]
        if arguments.count:
            options = [f"-runs={arguments.count}"]
        if arguments.seed is not None:
            options.append(f"-seed={arguments.seed + 1}")  # To libFuzzer, 0 is a random one.
        failed = [
            name for name, setups in formats.items() if not _fuzz(target, name, setups, options)
        ]
    if failed:
        raise LauncherError(f"Found faults in: {', '.join(failed)}")


def _provide_setups(preset: str) -> None:
    inputs = [file for folder in _SEED_SOURCES for file in files_under(folder)]
    stamp = Stamp(_WORK / "setups.stamp", inputs)
    if stamp.is_current():
        return
    with stamp.renewing():
        # Inputs name their set-ups by position, so those of earlier runs go too.
        for folder in filter(Path.is_dir, list(_WORK.iterdir())):
            shutil.rmtree(folder)
        suites.run_java(
            [preset],
            "-Dtest=millrace/tests/formats/*Test,!*JobTest",
            "-Dmaven.compiler.failOnWarning=false",
            "-Dsurefire.failIfNoSpecifiedTests=false",
            f"-Dformats.corpus={_SETUPS}",
        )


def _setups_by_format(only: str) -> dict[str, list[Path]]:
    formats = defaultdict(list)
    for config in sorted(_SETUPS.glob("*/decoder.json")):
        formats[config.parent.name.rpartition("-")[0]].append(config.parent)
    chosen = {name: setups for name, setups in formats.items() if re.fullmatch(only, name)}
    if not chosen:
        raise LauncherError(f"'{only}' matches none of {', '.join(formats)}.")
    return chosen


def _provide_clang() -> None:
    clang = toolchain.system_program("clang++-14", _CLANG)
    runtime = Path(attempt([clang, "-print-runtime-dir"]).stdout.strip())
    if not any(runtime.glob("libclang_rt.fuzzer*")) and not debian.install(_CLANG.apt.split()):
        raise _CLANG.missing("libFuzzer is not installed")


def _fuzz(target: Path, name: str, setups: list[Path], options: list[str]) -> bool:
    folder = _WORK / name
    inputs = folder / "inputs"
    if not inputs.is_dir():
        _write_seeds(setups, inputs)
    (folder / "setups.txt").write_text("".join(f"{setup}\n" for setup in setups))
    command = [str(target), f"--setups={folder / 'setups.txt'}", *_LIMITS]
    announce(f"Fuzzing {name}, in {len(setups)} set-ups")
    result = attempt([*command, *options, f"-artifact_prefix={folder}/", inputs], cwd=folder)
    lines = result.stdout.splitlines()
    progress = [line for line in lines if re.match(r"#\d+\s", line)]
    if result.returncode == 0:
        runs, edges = re.findall(r"(?:#|cov: )(\d+)", progress[-1])
        print(f"{name}: no fault in {int(runs):,} inputs, which reached {edges} edges", flush=True)
        return True
    report = [line for line in lines if not re.match(r"#\d+\s|INFO:|\tNEW_FUNC", line)]
    print(f"{name}:", *report[:_REPORT_LINES], sep="\n")
    for found in re.findall(r"Test unit written to (.+)", result.stdout):
        print(f"To repeat it: {quoted([*command, found])}", flush=True)
    return False


def _write_seeds(setups: list[Path], inputs: Path) -> None:
    inputs.mkdir(parents=True)
    for position, setup in enumerate(setups):
        files = files_under(setup / "messages")[: max(_MAX_SEEDS // len(setups), 2)]
        messages = [file.read_bytes() for file in files]
        seeds = [(_MESSAGE, message) for message in messages] + [(_FILE, b"\n".join(messages[:8]))]
        for number, (mode, text) in enumerate(seeds):
            header = struct.pack("<HBB", position, mode, number % 256)
            (inputs / f"seed-{position}-{number}").write_bytes(header + text)
