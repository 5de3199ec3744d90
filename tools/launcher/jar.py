"""Packs the jars. The same inputs give the same bytes.

The runtime's library loader reads millrace/native/linux-<arch>/libraries: a build id, then the
names of the libraries beside it in the order in which they load.
"""

import hashlib
import platform
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path

from launcher import elf, maven, native
from launcher.freshness import Stamp
from launcher.layout import BUILD, CLI_JAR, JAR, ROOT
from launcher.process import LauncherError, announce

_ARCHITECTURES = {"x86_64": "amd64", "aarch64": "aarch64"}
_MANIFEST = b"Manifest-Version: 1.0\r\nImplementation-Title: Millrace\r\n\r\n"


def build_product(preset: str, *, require_portable: bool = False) -> None:
    architecture = _ARCHITECTURES.get(platform.machine())
    if platform.system() != "Linux" or architecture is None:
        raise LauncherError("Millrace builds on Linux, on x86-64 and AArch64.")
    library = native.build_library(preset)
    maven.compile_modules(maven.PRODUCT_MODULES)

    dependencies = native.dependencies(preset)
    libraries = elf.load_order(library, [file.parent for file in dependencies.values()])
    parts = [maven.contents(module) for module in maven.PRODUCT_MODULES]
    parts.append({"META-INF/LICENSE": ROOT / "LICENSE"})
    parts.append({f"META-INF/licenses/{n}.txt": _licence(n, f) for n, f in dependencies.items()})
    folder = f"millrace/native/linux-{architecture}"
    parts.append({f"{folder}/{name}": file for name, file in libraries.items()})

    stamp = _stamp(JAR, parts)
    current = stamp.is_current() and JAR.is_file()
    if require_portable or not current:
        _check_portable(libraries, fail=require_portable)
    if not current:
        with stamp.renewing():
            write(JAR, {**merge(parts), f"{folder}/libraries": library_list(libraries)})
        announce(f"Built {JAR} ({preset})")


def build_cli() -> None:
    maven.compile_modules(["cli"])
    parts = [maven.contents("cli")]
    stamp = _stamp(CLI_JAR, parts)
    if not (stamp.is_current() and CLI_JAR.is_file()):
        with stamp.renewing():
            write(CLI_JAR, merge(parts))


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


def library_list(libraries: Mapping[str, Path]) -> bytes:
    build_id = hashlib.sha256(b"".join(file.read_bytes() for file in libraries.values()))
    return "".join(f"{line}\n" for line in [build_id.hexdigest()[:16], *libraries]).encode()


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
    for prefix in library.parents:
        for pattern in (
            f"share/doc/lib{name}-dev/copyright",
            f"share/licenses/{name}*/LICEN[CS]E*",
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
