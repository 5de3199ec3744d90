"""Finds the programs and libraries that a build needs, and gets those that are missing."""

import math
import os
import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Optional

from launcher import debian, pypi
from launcher.process import LauncherError, attempt, output_of


@dataclass(frozen=True)
class Packages:
    """What distributions call something."""

    apt: str
    dnf: str

    def missing(self, problem: str) -> LauncherError:
        if debian.is_available():
            return LauncherError(f"{problem}. Run: sudo apt-get install {self.apt}")
        if shutil.which("dnf"):
            return LauncherError(f"{problem}. Run: sudo dnf install {self.dnf}")
        return LauncherError(f"{problem}. Install your distribution's equivalent of: {self.apt}")


@dataclass(frozen=True)
class Library:
    name: str
    header: str
    packages: Packages
    families: list[str]  # How the names of its Debian packages start, and those of its needs.


SIMDJSON = Library(
    "simdjson", "simdjson.h", Packages("libsimdjson-dev", "simdjson-devel"), ["libsimdjson"]
)
PCRE2 = Library("PCRE2", "pcre2.h", Packages("libpcre2-dev", "pcre2-static"), ["libpcre2-8"])
OPENSSL = Library("OpenSSL", "openssl/sha.h", Packages("libssl-dev", "openssl-devel"), ["libssl"])
ROCKSDB = Library(
    "RocksDB",
    "rocksdb/db.h",
    Packages("librocksdb-dev", "rocksdb-devel"),
    ["librocksdb", "libgflags", "libsnappy"],
)
GOOGLETEST = Library(
    "GoogleTest", "gmock/gmock.h", Packages("libgmock-dev", "gmock-devel"), ["libgtest"]
)


def system_program(name: str, packages: Packages) -> Path:
    found = shutil.which(name) or (debian.install(packages.apt.split()) and shutil.which(name))
    if not found:
        raise packages.missing(f"{name} is not installed")
    return Path(found)


def cmake() -> Path:
    return _recent_program("cmake", (3, 22)) or pypi.program("cmake", "3.31.6")


def ninja() -> Path:
    return _recent_program("ninja", (1, 10)) or pypi.program("ninja", "1.13.0")


def maven() -> Path:
    java()
    return system_program("mvn", Packages("maven", "maven"))


def java() -> Path:
    """The JVM of the JDK that Maven picks too: JAVA_HOME's, or else the one on the PATH."""
    packages = Packages("openjdk-17-jdk-headless", "java-17-openjdk-devel")
    if os.environ.get("JAVA_HOME"):
        home = Path(os.environ["JAVA_HOME"])
        if not (home / "bin" / "javac").exists():
            raise LauncherError(f"JAVA_HOME is {home}, which is not a JDK: it has no bin/javac.")
    else:
        home = system_program("javac", packages).resolve().parents[1]
    if _java_version(home) < 17:
        raise packages.missing(f"The build needs JDK 17 or later, and {home} is older")
    return home / "bin" / "java"


def java_runtime(*, at_least: int) -> Path:
    """The JVM that Flink's scripts pick, which need not be a JDK's."""
    home = os.environ.get("JAVA_HOME")
    found = shutil.which("java", path=f"{home}/bin" if home else None)
    if not found or _java_version(Path(found).resolve().parents[1]) < at_least:
        raise LauncherError(f"Java {at_least} or later is needed, in JAVA_HOME or on the PATH.")
    return Path(found)


def _java_version(home: Path) -> float:
    """Infinite if it is not known."""
    release = home / "release"
    version = re.search(r'JAVA_VERSION="(\d+)', release.read_text()) if release.exists() else None
    return int(version[1]) if version else math.inf


def compiler() -> list[str]:
    """The command that CMake picks too."""
    chosen = shlex.split(os.environ.get("CXX", ""))
    if chosen and not shutil.which(chosen[0]):
        raise LauncherError(f"CXX names {chosen[0]}, which does not exist.")
    return chosen or [str(system_program("c++", Packages("g++", "gcc-c++")))]


def library_prefixes() -> list[Path]:
    """Where to look for libraries besides the system's folders."""
    own = os.environ.get("CMAKE_PREFIX_PATH", "").split(os.pathsep)
    return [*(Path(prefix).absolute() for prefix in own if prefix), debian.UNPACKED_PREFIX]


def system_library_folders() -> list[Path]:
    listing = output_of([*compiler(), "-print-search-dirs"]).partition("libraries: =")[2]
    return [Path(folder).resolve() for folder in listing.strip().split(os.pathsep) if folder]


def provide(library: Library) -> None:
    includes = [f"-I{prefix / 'include'}" for prefix in library_prefixes()]
    probe = f"#if !__has_include(<{library.header}>)\n#error\n#endif\n"
    if attempt([*compiler(), *includes, "-E", "-xc++", "-"], stdin=probe).returncode == 0:
        return
    if debian.install([library.packages.apt]):
        return
    missing = library.packages.missing(f"{library.name} is not installed")
    if not debian.is_available():
        raise missing
    try:
        debian.unpack([library.packages.apt], library.families)
    except LauncherError as error:
        raise LauncherError(f"{error}\n{missing}") from error


def _recent_program(name: str, minimum: tuple[int, int]) -> Optional[Path]:
    found = shutil.which(name)
    if not found:
        return None
    version = re.search(r"(\d+)\.(\d+)", attempt([found, "--version"]).stdout)
    return Path(found) if version and (int(version[1]), int(version[2])) >= minimum else None
