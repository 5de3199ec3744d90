"""Packs the jars. The same inputs give the same bytes.

The runtime's library loader reads millrace/native/linux-<arch>/libraries: a build id, then the
names of the libraries beside it in the order in which they load. The files rocksdb-libraries and
arrow-libraries name, in the same way, those that load when a job first needs RocksDB or Arrow.
"""

import hashlib
import platform
import re
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from launcher import elf, maven, native, toolchain
from launcher.freshness import Stamp, exclusive
from launcher.layout import BUILD, CLI_JAR, IS_CHECKOUT, JAR, LAB_JAR, ROOT
from launcher.process import LauncherError, announce

Libraries = Mapping[str, Path]

_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "aarch64"}
_PROJECT_NAMES = {"z": "zlib", "bz2": "bzip2", "parquet": "arrow"}
_MANIFEST = b"Manifest-Version: 1.0\r\nImplementation-Title: Millrace\r\n\r\n"


def build_product(preset: str, *, require_portable: bool = False, jar: Path = JAR) -> None:
    architecture = _ARCHITECTURES.get(platform.machine())
    if platform.system() != "Linux" or architecture is None:
        raise LauncherError("Millrace builds on Linux, on x86-64 and AArch64.")
    engine, sides = native.build_libraries(preset)
    maven.compile_modules(maven.PRODUCT_MODULES)

    dependencies = native.dependencies(preset)
    folders = [
        engine.parent,
        *(file.parent for file in dependencies.values()),
        *toolchain.system_library_folders(),
    ]
    first = elf.load_order(engine, folders)
    later = {name: elf.load_order(side, folders) for name, side in sides.items()}
    libraries = _all_of(first, later)
    for soname, file in libraries.items():
        if file.parent != engine.parent:
            dependencies.setdefault(re.sub(r"^lib|\.so.*", "", soname), file)
    parts = [maven.contents(module) for module in maven.PRODUCT_MODULES]
    parts.append({"META-INF/LICENSE": ROOT / "LICENSE"})
    parts.append({f"META-INF/licenses/{n}.txt": _licence(n, f) for n, f in dependencies.items()})
    notice = _licence("arrow", dependencies["arrow"]).with_name("NOTICE.txt")
    parts.append({"META-INF/licenses/arrow-notice.txt": notice})

    stamp = _stamp(jar, [*parts, libraries])
    current = stamp.is_current() and jar.is_file()
    if require_portable or not current:
        _check_portable(libraries, fail=require_portable)
    if not current:
        with stamp.renewing():
            folder = f"millrace/native/linux-{architecture}"
            files = native_files(first, later)
            write(jar, {**merge(parts), **{f"{folder}/{n}": data for n, data in files.items()}})
        announce(f"Built {jar} ({preset})")


def provide_product(preset: str) -> None:
    if IS_CHECKOUT:
        with exclusive(BUILD):
            build_product(preset)


def build_cli() -> None:
    maven.compile_modules(["cli", "broker"])
    _pack_modules(["cli", "broker"], CLI_JAR)


def build_lab() -> None:
    maven.compile_modules(["lab", "planner", "runtime"])
    _pack_modules(["lab"], LAB_JAR)


def _pack_modules(modules: Iterable[str], jar: Path) -> None:
    parts = [maven.contents(module) for module in modules]
    stamp = _stamp(jar, parts)
    if not (stamp.is_current() and jar.is_file()):
        with stamp.renewing():
            write(jar, merge(parts))


def merge(parts: Iterable[Mapping[str, Path]]) -> dict[str, bytes]:
    """Joins service files of the same name. Any other name may occur only once."""
    entries: dict[str, bytes] = {}
    for part in parts:
        for name, file in part.items():
            if name not in entries:
                entries[name] = file.read_bytes()
            elif name.startswith("META-INF/services/"):
                entries[name] += b"\n" + file.read_bytes()
            else:
                raise LauncherError(f"Two modules contain {name}; one is {file}.")
    return entries


def native_files(first: Libraries, later: Mapping[str, Libraries]) -> dict[str, bytes]:
    """The libraries that load at once and the groups that load later, and a list of each."""
    files = {name: elf.isolated(file.read_bytes()) for name, file in _all_of(first, later).items()}
    build_id = hashlib.sha256(b"".join(files.values())).hexdigest()[:16]
    lists = {"libraries": [build_id, *first]}
    for group, libraries in later.items():
        lists[f"{group}-libraries"] = [name for name in libraries if name not in first]
    for name, lines in lists.items():
        files[name] = "".join(f"{line}\n" for line in lines).encode()
    return files


def _all_of(first: Libraries, later: Mapping[str, Libraries]) -> dict[str, Path]:
    return {name: file for group in (first, *later.values()) for name, file in group.items()}


def write(jar: Path, entries: Mapping[str, bytes]) -> None:
    """Replaces `jar` in one step, so that a JVM that has it open keeps a whole one."""
    partial = jar.with_suffix(".partial")
    with zipfile.ZipFile(partial, "w") as archive:
        for name, data in [("META-INF/MANIFEST.MF", _MANIFEST), *sorted(entries.items())]:
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    partial.replace(jar)


def _stamp(jar: Path, parts: Iterable[Mapping[str, Path]]) -> Stamp:
    inputs = [Path(__file__), *(file for part in parts for file in part.values())]
    return Stamp(BUILD / f"{jar.stem}.stamp", inputs)


def _licence(name: str, library: Path) -> Path:
    """The licence that came with a library: Debian's place for it, Fedora's, or upstream's."""
    project = _PROJECT_NAMES.get(name, name)
    for prefix in library.parents:
        for pattern in (
            f"share/doc/lib{name}-dev/copyright",
            f"share/doc/{project}[0-9]*/copyright",
            f"share/doc/lib{name}[-0-9]*/copyright",
            f"share/licenses/*{project}*/LICEN[CS]E*",
            f"share/doc/{name}/LICEN[CS]E*",
        ):
            for file in sorted(prefix.glob(pattern)):
                return file
    raise LauncherError(
        f"The jar must carry the licence of {library}, and none came with it. "
        f"Put it at share/licenses/{name}/LICENSE under that library's prefix."
    )


def _check_portable(libraries: Mapping[str, Path], *, fail: bool) -> None:
    for name, file in libraries.items():
        if versions := elf.needs_beyond_baseline(file):
            problem = (
                f"{name} needs {', '.join(versions)}, which Flink's Docker image lacks. "
                "For that image, build on Debian 12."
            )
            if fail:
                raise LauncherError(problem)
            announce(f"Warning: {problem}")
