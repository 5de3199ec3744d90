"""What shared libraries need from, and do to, the process that loads them."""

import re
import struct
from collections.abc import Sequence
from pathlib import Path

from launcher import toolchain
from launcher.process import LauncherError, output_of

# What Flink's Docker image (Ubuntu 22.04) has.
BASELINE = {"GLIBC": "2.35", "GLIBCXX": "3.4.30", "CXXABI": "1.3.13"}
_SYSTEM_LIBRARY = re.compile(
    r"(lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|asan|ubsan|tsan)|ld-linux[\w-]*)\.so"
)
_DYNAMIC_SYMBOLS, _WEAK, _GNU_UNIQUE = 11, 2, 10


def load_order(library: Path, folders: Sequence[Path]) -> dict[str, Path]:
    """`library` and all it needs beyond the system's, by soname, each after its own needs."""
    ordered: dict[str, Path] = {}
    for soname in re.findall(r"^\s*NEEDED\s+(\S+)", _headers(library), re.MULTILINE):
        if _SYSTEM_LIBRARY.match(soname):
            continue
        file = next((folder / soname for folder in folders if (folder / soname).exists()), None)
        if file is None:
            raise LauncherError(f"{library} needs {soname}, which is beside no known library.")
        ordered.update(load_order(file, folders))
    return {**ordered, library.name: library}


def isolated(library: bytes) -> bytes:
    """Turns a 64-bit library's GNU_UNIQUE symbols into weak ones.

    The loader merges unique symbols, such as an inline function's static variables, even across
    libraries that cannot see each other. Our RocksDB would share objects with Flink's.
    """
    image = bytearray(library)
    (headers,) = struct.unpack_from("<Q", image, 0x28)
    header_size, count = struct.unpack_from("<HH", image, 0x3A)
    for header in range(headers, headers + count * header_size, header_size):
        kind, start, size, symbol_size = struct.unpack_from("<4xI16xQQ16xQ", image, header)
        if kind == _DYNAMIC_SYMBOLS:
            for info in range(start + 4, start + size, symbol_size):
                if image[info] >> 4 == _GNU_UNIQUE:
                    image[info] = _WEAK << 4 | image[info] & 0xF
    return bytes(image)


def needs_beyond_baseline(library: Path) -> list[str]:
    return versions_beyond_baseline(_headers(library))


def versions_beyond_baseline(headers: str) -> list[str]:
    references = headers.partition("Version References:")[2]
    needed = set(re.findall(rf"\b({'|'.join(BASELINE)})_(\d[\d.]*)", references))
    return sorted(
        f"{name}_{version}"
        for name, version in needed
        if _numbers(version) > _numbers(BASELINE[name])
    )


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def _headers(library: Path) -> str:
    objdump = toolchain.system_program("objdump", toolchain.Packages("binutils", "binutils"))
    return output_of([objdump, "--private-headers", library])
