"""Runs libFuzzer over the engine's parsers, starting from set-ups that Java tests write.

Each target in native/fuzz says what its input is.
"""

import argparse
import re
import shutil
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from launcher import debian, junit, native, toolchain
from launcher.freshness import Stamp, exclusive
from launcher.layout import BUILD, JAVA, ROOT, files_under
from launcher.process import LauncherError, announce, attempt, quoted

_WORK = BUILD / "fuzz"
_CLANG = toolchain.Packages("clang-16 libclang-rt-16-dev llvm-16", "clang16 compiler-rt16 llvm16")
# The entropic schedule would take most of the time, with so many edges.
_OPTIONS = ("-timeout=10", "-rss_limit_mb=3072", "-malloc_limit_mb=512", "-entropic=0")
_REPORT_LINES = 60


class _Subject(NamedTuple):
    name: str
    target: str
    setups: list[Path]
    longest_input: int


def run_decoders(arguments: argparse.Namespace) -> None:
    work = _WORK / "decoders"
    with exclusive(_WORK):
        sources = [
            ROOT / "tests/src/test/java/millrace/tests/formats",
            JAVA / "connectors/formats/src/main/java",
        ]
        tests = "millrace/tests/formats/*Test"
        formats = defaultdict(list)
        for setup in _provide_setups(work, tests, sources, arguments.preset):
            # Some tests only encode.
            if (setup / "decoder.json").is_file():
                formats[setup.name.rpartition("-")[0]].append(setup)
        subjects = [_Subject(name, "decoder", setups, 4096) for name, setups in formats.items()]
        _fuzz_all(work, subjects, arguments)


def run_parsers(arguments: argparse.Namespace) -> None:
    work = _WORK / "parsers"
    with exclusive(_WORK):
        sources = [ROOT / "tests/cases", JAVA / "planner/src/main/java"]
        setups = _provide_setups(work, "FuzzSeedsTest", sources, arguments.preset)
        lengths = {
            "exchange": 4096,
            "plan": 65_536,
            "snapshot": 16_384,
            "fluss": 8192,
            "parquet": 8192,
        }
        subjects = [_Subject(name, name, setups, length) for name, length in lengths.items()]
        _fuzz_all(work, subjects, arguments)


def _provide_setups(work: Path, tests: str, sources: list[Path], preset: str) -> list[Path]:
    inputs = [file for folder in sources for file in files_under(folder)]
    stamp = Stamp(work.with_suffix(".stamp"), inputs)
    if not stamp.is_current():
        with stamp.renewing():
            # Inputs name their set-ups by position, so those of earlier runs go too.
            shutil.rmtree(work, ignore_errors=True)
            junit.run(preset, *junit.only(tests), f"-Dfuzz.setups={work / 'setups'}")
    return sorted((work / "setups").iterdir())


def _fuzz_all(work: Path, subjects: list[_Subject], arguments: argparse.Namespace) -> None:
    chosen = [each for each in subjects if re.fullmatch(arguments.only or ".*", each.name)]
    if not chosen:
        names = ", ".join(each.name for each in subjects)
        raise LauncherError(f"'{arguments.only}' matches none of {names}.")
    _provide_clang()
    total = arguments.minutes * 60 if arguments.minutes else arguments.seconds
    options = [f"-max_total_time={max(total // len(chosen), 1)}"]
    if arguments.count:
        options = [f"-runs={arguments.count}"]
    if arguments.seed is not None:
        options.append(f"-seed={arguments.seed + 1}")  # To libFuzzer, 0 is a random one.
    failed = [each.name for each in chosen if not _fuzz(work / each.name, each, options)]
    if failed:
        raise LauncherError(f"Found faults in: {', '.join(failed)}")


def _provide_clang() -> None:
    clang = toolchain.system_program("clang++-16", _CLANG)
    runtime = Path(attempt([clang, "-print-runtime-dir"]).stdout.strip())
    if not any(runtime.glob("libclang_rt.fuzzer*")) and not debian.install(_CLANG.apt.split()):
        raise _CLANG.missing("libFuzzer is not installed")


def _fuzz(folder: Path, subject: _Subject, options: list[str]) -> bool:
    with exclusive(BUILD):
        target = native.build_fuzzer(subject.target)
    inputs = folder / "inputs"
    inputs.mkdir(parents=True, exist_ok=True)
    (folder / "setups.txt").write_text("".join(f"{setup}\n" for setup in subject.setups))
    command = [str(target), f"--setups={folder / 'setups.txt'}", *_OPTIONS]
    options = [*options, f"-max_len={subject.longest_input}", f"-artifact_prefix={folder}/"]
    announce(f"Fuzzing {subject.name}")
    result = attempt([*command, *options, f"--seeds={inputs}", inputs], cwd=folder)
    lines = result.stdout.splitlines()
    if result.returncode == 0:
        progress = [line for line in lines if re.match(r"#\d+\s", line)]
        runs, edges = re.findall(r"(?:#|cov: )(\d+)", progress[-1])
        summary = f"no fault in {int(runs):,} inputs, which reached {edges} edges"
        print(f"{subject.name}: {summary}", flush=True)
        return True
    report = [line for line in lines if not re.match(r"#\d+\s|INFO:|\tNEW_FUNC", line)]
    print(f"{subject.name}:", *report[:_REPORT_LINES], sep="\n")
    for found in re.findall(r"Test unit written to (.+)", result.stdout):
        print(f"To repeat it: {quoted([*command, found])}", flush=True)
    return False
