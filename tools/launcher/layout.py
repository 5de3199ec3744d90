"""Where things are: in the checkout, and in the cache that all of a user's checkouts share."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
NATIVE = ROOT / "native"
JAVA = ROOT / "java"
# A release's archive has the jars, and no sources to build them from.
IS_CHECKOUT = NATIVE.is_dir()
BUILD = ROOT / "build"
JAR = BUILD / "millrace.jar"
CLI_JAR = BUILD / "millrace-cli.jar"
LAB_JAR = BUILD / "millrace-lab.jar"
FLINK_HOME = BUILD / "flink"
KAFKA_HOME = BUILD / "kafka"
LAKE_HOME = BUILD / "lake"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "millrace"


def files_under(folder: Path, pattern: str = "*") -> list[Path]:
    """The files at any depth, sorted. A folder that does not exist has none."""
    return sorted(path for path in folder.rglob(pattern) if path.is_file())
