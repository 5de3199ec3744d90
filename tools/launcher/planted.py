"""Shows that the query fuzzer can fail: it has to find each bug in a copy of the engine.

One build has all the bugs, and a variable of the environment picks the one that acts.
"""

import os
import re
import shlex
import subprocess
import zipfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from launcher import elf, jar, junit, native, toolchain
from launcher.freshness import exclusive
from launcher.layout import BUILD, JAR, NATIVE
from launcher.process import Command, LauncherError, announce, attempt, output_of

_WORK = BUILD / "planted"
_VARIABLE = "MILLRACE_PLANTED"
_NO_BUG = -1
_MOST_QUERIES = 1000


class Bug(NamedTuple):
    """`file` is in native/. In `wrong`, ACTS stands for whether this bug is the chosen one."""

    effect: str
    file: str
    right: str
    wrong: str


BUGS = (
    Bug(
        "an outer join counts one match for a batch's rows that meet the same row",
        "operators/join/regular_join.cc",
        "pairs_.input_rows[pair] != pass.last_row",
        "(!ACTS && pairs_.input_rows[pair] != pass.last_row)",
    ),
    Bug(
        "a Top-1 lets a tie replace its row",
        "operators/rank/top_n.cc",
        "order_.Compare(rows[row].data(), best.data()) >= 0",
        "order_.Compare(rows[row].data(), best.data()) >= (ACTS ? 1 : 0)",
    ),
    Bug(
        "a savepoint for stock Flink lacks the timers",
        "mirror/export.cc",
        "out_.Add(table_.first_state, timer + key, {});",
        "if (!ACTS) out_.Add(table_.first_state, timer + key, {});",
    ),
    Bug(
        "an exchange drops the nanoseconds of timestamps",
        "core/frame.cc",
        "column.nanos = Take<int32_t>(size_);",
        "if (auto* nanos = Take<int32_t>(size_); !ACTS) column.nanos = nanos;",
    ),
    Bug(
        "a small write to RocksDB leaves out its deletions",
        "rocks/rocks_tier.cc",
        "batch.Delete(key)",
        "(ACTS ? rocksdb::Status::OK() : batch.Delete(key))",
    ),
)


def run() -> None:
    product = _build()
    junit.provide_libraries()
    limits = [f"-Dfuzz.count={_MOST_QUERIES}", "-Dfuzz.differences=1"]
    missed = []
    for number, bug in enumerate(BUGS):
        announce(f"Planted: {bug.effect}")
        output = _fuzz(product, number, *limits).stdout
        if found := re.search(r"(?ms)^Seed (\d+) differs: .*?^-- query: .*?;$", output):
            print(found[0], flush=True)
            if _fuzz(product, _NO_BUG, f"-Dfuzz.seed={found[1]}", "-Dfuzz.count=1").returncode:
                raise LauncherError(f"Seed {found[1]} fails without that bug too.")
        else:
            print(*output.splitlines()[-20:], sep="\n", flush=True)
            missed.append(bug.effect)
    if missed:
        raise LauncherError(f"The fuzzer missed these: {'; '.join(missed)}.")


def _fuzz(product: Path, bug: int, *settings: str) -> "subprocess.CompletedProcess[str]":
    os.environ[_VARIABLE] = str(bug)
    return attempt(junit.command(product, *junit.only("QueryFuzzerTest"), *settings))


def with_bug(source: str, number: int) -> str:
    bug = BUGS[number]
    if source.count(bug.right) != 1:
        raise LauncherError(f"{bug.file} no longer has one place for this bug: {bug.effect}.")
    acts = f'(std::atoi(std::getenv("{_VARIABLE}")) == {number})'
    wrong = "{" + bug.wrong + "}" if bug.wrong.endswith(";") else bug.wrong
    return "#include <cstdlib>\n" + source.replace(bug.right, wrong.replace("ACTS", acts))


def _build() -> Path:
    """The release's jar, whose libraries are linked again with the changed files first."""
    with exclusive(BUILD):
        jar.build_product("release")
        _WORK.mkdir(exist_ok=True)
        announce("Linking an engine with the bugs")
        objects = defaultdict(list)
        for number, bug in enumerate(BUGS):
            library = "millrace_rocksdb" if bug.file.startswith("rocks/") else "millrace"
            objects[f"lib{library}.so"].append(_compile(number))
        with zipfile.ZipFile(JAR) as archive:
            names = [name for name in archive.namelist() if name != "META-INF/MANIFEST.MF"]
            entries = {name: archive.read(name) for name in names}
        for name in entries:
            if (library := Path(name).name) in objects:
                linked = _repeat(library, f"-o {library}", objects[library], _WORK / library)
                entries[name] = elf.isolated(linked.read_bytes())
    jar.write(_WORK / JAR.name, entries)
    return _WORK / JAR.name


def _compile(number: int) -> Path:
    file = BUGS[number].file
    source = _WORK / f"{number}.cc"
    source.write_text(with_bug((NATIVE / file).read_text("utf-8"), number), "utf-8")
    target = f"CMakeFiles/millrace_{file.partition('/')[0]}.dir/{file}.o"
    return _repeat(target, "-MD .*", ["-c", source], source.with_suffix(".o"))


def _repeat(target: str, replaced: str, inputs: Command, output: Path) -> Path:
    """Runs the release build's command for `target`, with other files in place of a part."""
    folder = native.build_folder("release")
    command = output_of([toolchain.ninja(), "-t", "commands", "-s", target], cwd=folder)
    files = shlex.join([*map(str, inputs), "-o", str(output)])
    output_of(["sh", "-c", re.sub(replaced, lambda _: files, command)], cwd=folder)
    return output
