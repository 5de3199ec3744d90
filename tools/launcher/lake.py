"""Fetches what the tests and the benchmark of lake tables need. None of it is in the product.

build/lake links to a folder in the cache, with a folder for each profile of the pom below.
build/lake-python has the Python packages that read and write the same tables independently.
"""

import hashlib
from pathlib import Path

from launcher import downloads, pypi
from launcher.layout import CACHE, LAKE_HOME, ROOT
from launcher.process import output_of

_POM = ROOT / "tests/lake/pom.xml"
_REQUIREMENTS = _POM.with_name("requirements.txt")
_CONNECTORS = ("hadoop", "parquet", "iceberg", "paimon", "fluss", "delta")


def provide() -> None:
    folder = CACHE / "lake" / downloads.fingerprint(_POM)
    what = "Hadoop, Parquet, Iceberg, Paimon, Fluss and Delta Kernel"
    downloads.link(LAKE_HOME, downloads.cached(folder, what, _download))


def provide_python() -> None:
    name = hashlib.sha256(_REQUIREMENTS.read_bytes()).hexdigest()[:16]
    folder = pypi.HOME / "lake" / name
    downloads.cached(folder, "the Python readers of lake tables", _install)
    downloads.link(LAKE_HOME.with_name("lake-python"), folder)


def class_path() -> list[Path]:
    """The connectors, to go after Flink's own jars."""
    return [jar for name in _CONNECTORS for jar in sorted(LAKE_HOME.glob(f"{name}/*"))]


def _download(home: Path) -> None:
    for profile in (*_CONNECTORS, "parquet-bundle"):
        downloads.copy_jars(_POM, profile, home, beside_flink=True)
    downloads.copy_jars(_POM, "fluss-server", home, beside_flink=False)


def _install(home: Path) -> None:
    options = ["--no-compile", f"--target={home}", f"--requirement={_REQUIREMENTS}"]
    output_of([*pypi.pip(), "install", *options])
    (home / "python").symlink_to(pypi.interpreter())
