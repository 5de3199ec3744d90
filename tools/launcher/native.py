"""Builds and tests the C++ half. Every compiler flag is in native/, none here."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Optional

from launcher import arrow, toolchain
from launcher.freshness import Stamp
from launcher.layout import BUILD, NATIVE
from launcher.process import PROCESSORS, LauncherError, announce, output_of, run_visibly

_SIDES = ("rocksdb", "arrow")
_NINJA_STEP = re.compile(r"\[\d+/\d+\] ")
_NINJA_IDLE = re.compile(r"Re-checking globbed directories|^ninja: no work to do")


def build_folder(preset: str) -> Path:
    return BUILD / "native" / preset


def configure(preset: str, *, with_tests: bool, force: bool = False) -> None:
    folder = build_folder(preset)
    inputs = [NATIVE / "CMakePresets.json", NATIVE / "CMakeLists.txt"]
    stamp = Stamp(folder / f"configured-{with_tests}.stamp", inputs)
    if stamp.is_current() and not force:
        return
    toolchain.java()
    toolchain.provide(toolchain.SIMDJSON)
    toolchain.provide(toolchain.PCRE2)
    toolchain.provide(toolchain.OPENSSL)
    toolchain.provide(toolchain.ROCKSDB)
    if with_tests:
        toolchain.provide(toolchain.GOOGLETEST)
    _forget_other_checkout(folder)
    prefixes = ";".join(str(prefix) for prefix in [*toolchain.library_prefixes(), arrow.prefix()])
    settings = [f"-DCMAKE_MAKE_PROGRAM={toolchain.ninja()}", f"-DCMAKE_PREFIX_PATH={prefixes}"]
    announce(f"Configuring the C++ build ({preset})")
    with stamp.renewing():
        output_of([toolchain.cmake(), "-S", NATIVE, "--preset", preset, *settings])


def build_libraries(preset: str) -> tuple[Path, dict[str, Path]]:
    """The engine, and the side libraries by what they are for."""
    configure(preset, with_tests=False)
    _build(preset, "millrace", *(f"millrace_{side}" for side in _SIDES))
    folder = build_folder(preset)
    return folder / "libmillrace.so", {side: folder / f"libmillrace_{side}.so" for side in _SIDES}


def build_fuzzer(name: str) -> Path:
    configure("fuzz", with_tests=False)
    _build("fuzz", f"{name}_fuzzer")
    return build_folder("fuzz") / f"{name}_fuzzer"


def build_kernel_costs() -> Path:
    configure("release", with_tests=True)
    _build("release", "kernel_costs")
    return build_folder("release") / "kernel_costs"


def dependencies(preset: str) -> dict[str, Path]:
    """The file of each third-party library that the build links, by name."""
    lines = (build_folder(preset) / "dependencies.txt").read_text().splitlines()
    return {name: Path(file) for name, file in (line.split("\t", 1) for line in lines)}


def run_tests(preset: str, only: Optional[str] = None) -> None:
    """Runs every test binary, or `only` that one."""
    configure(preset, with_tests=True)
    _build(preset, only or "tests")
    announce(f"Running the C++ tests ({preset})")
    ctest = toolchain.cmake().with_name("ctest")
    selection = ["--tests-regex", only] if only else []
    run_visibly(
        [ctest, "--output-on-failure", "--no-tests=error", f"-j{PROCESSORS}", *selection],
        cwd=build_folder(preset),
    )


def _forget_other_checkout(folder: Path) -> None:
    """CMake refuses a build folder that was moved or copied along with its checkout."""
    cache = folder / "CMakeCache.txt"
    if cache.is_file() and f"CMAKE_HOME_DIRECTORY:INTERNAL={NATIVE}\n" not in cache.read_text():
        shutil.rmtree(folder)


def _build(preset: str, *targets: str) -> None:
    """Shows Ninja's steps, on one line in a terminal, and nothing when there is no work."""
    command = [str(toolchain.cmake()), "--build", str(build_folder(preset)), "--target", *targets]
    erase = "\r\x1b[K" if sys.stderr.isatty() else ""
    announced = False
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as ninja:
        for line in ninja.stdout or []:
            if _NINJA_IDLE.search(line):
                continue
            if not announced:
                announce(f"Compiling C++ ({preset})")
                announced = True
            transient = erase and _NINJA_STEP.match(line)
            shown = line.rstrip()[: shutil.get_terminal_size().columns - 1] if transient else line
            print(erase + shown, end="", file=sys.stderr, flush=True)
    print(erase, end="", file=sys.stderr, flush=True)
    if ninja.returncode != 0:
        raise LauncherError(f"The C++ build failed ({preset}).")
