"""Guards the hot kernels by their instructions, whose count does not vary with a machine's load."""

import re
import tempfile
from collections.abc import Mapping
from pathlib import Path

from launcher import native, toolchain
from launcher.freshness import exclusive
from launcher.layout import BUILD, NATIVE
from launcher.process import LauncherError, announce, output_of

_RECORDED = NATIVE / "costs/instructions.tsv"
_MEASURED = BUILD / _RECORDED.name
_FUNCTION = "CountedWork"
_TOLERANCE = 0.1


def run() -> None:
    with exclusive(BUILD):
        program = native.build_kernel_costs()
    announce("Counting the kernels' instructions per row")
    measured = _count(program)
    _MEASURED.write_text("".join(f"{name}\t{count:.1f}\n" for name, count in measured.items()))
    print(_MEASURED.read_text(), end="", flush=True)
    if not _is_reference_compiler():
        announce("They are not compared: the recorded counts are those of GCC 12 on x86-64")
    elif changed := changes(_table(_RECORDED.read_text()), measured):
        advice = f"If that is intended, copy {_MEASURED} to {_RECORDED}."
        raise LauncherError("\n".join(["Instructions per row have changed:", *changed, advice]))


def changes(recorded: Mapping[str, float], measured: Mapping[str, float]) -> list[str]:
    """A gain counts too: unless it is recorded, it could be lost again unnoticed."""
    changed = []
    for name in {**recorded, **measured}:
        before, now = recorded.get(name, 0), measured.get(name, 0)
        if abs(now - before) > before * _TOLERANCE:
            changed.append(f"  {name}: from {before:.1f} to {now:.1f}")
    return changed


def _count(program: Path) -> dict[str, float]:
    valgrind = toolchain.system_program("valgrind", toolchain.Packages("valgrind", "valgrind"))
    options = [f"--toggle-collect={_FUNCTION}", f"--dump-after={_FUNCTION}"]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        callgrind = [str(valgrind), "-q", "--tool=callgrind", "--callgrind-out-file=part"]
        rows = _table(output_of([*callgrind, *options, program], cwd=folder))
        return {
            kernel: _total(folder / f"part.{number}") / count
            for number, (kernel, count) in enumerate(rows.items(), start=1)
        }


def _total(part: Path) -> int:
    return int(re.findall(r"(?m)^totals: (\d+)", part.read_text(errors="replace"))[0])


def _table(text: str) -> dict[str, float]:
    return {name: float(number) for name, number in re.findall(r"(?m)^(\S+)\t(\S+)$", text)}


def _is_reference_compiler() -> bool:
    macros = output_of([*toolchain.compiler(), "-dM", "-E", "-xc++", "/dev/null"]).splitlines()
    return {"#define __GNUC__ 12", "#define __x86_64__ 1"} <= set(macros)
