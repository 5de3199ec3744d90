"""Fetches the jars that Kafka's tests and benchmark need. None of them is part of the product.

build/kafka links to a folder in the cache, with a folder for each profile of the pom below.
"""

import hashlib
import re
import shutil
import tempfile
from pathlib import Path

from launcher import maven
from launcher.freshness import exclusive
from launcher.layout import CACHE, JAVA, KAFKA_HOME
from launcher.process import announce, output_of

_POM = JAVA / "broker/jars/pom.xml"
_GOALS = {
    "broker": maven.dependency_goal("copy-dependencies"),
    "plain": maven.dependency_goal("copy-dependencies"),
    "shaded": maven.dependency_goal("copy-dependencies"),
    "confluent": "package",
}
_APICURIO = "2.3.1.Final"
_IN_FLINK = "commons-compress,commons-io,commons-lang3,jsr305,lz4-java,slf4j-api,snappy-java"


def provide() -> None:
    cached = CACHE / "kafka" / _fingerprint()
    with exclusive(cached.parent):
        if not cached.is_dir():
            _download(cached)
    _link(KAFKA_HOME, cached)


def provide_registry() -> None:
    """Links build/registry to a schema registry's server, which is 100 MB."""
    cached = CACHE / "kafka" / f"apicurio-{_APICURIO}"
    with exclusive(cached.parent):
        if not cached.is_dir():
            _download_registry(cached)
    _link(KAFKA_HOME.with_name("registry"), cached)


def class_path() -> list[Path]:
    """The plain connector and formats, to go after Flink's own jars."""
    return [jar for name in ("plain", "confluent") for jar in sorted(KAFKA_HOME.glob(f"{name}/*"))]


def _fingerprint() -> str:
    versions = re.findall(r"<(?:flink|kafka)[.\w]*>[^<]*", (JAVA / "pom.xml").read_text())
    return hashlib.sha256(ascii([versions, _POM.read_text()]).encode()).hexdigest()[:16]


def _download(destination: Path) -> None:
    announce(f"Fetching Kafka's broker, Flink's connector and the formats into {destination}")
    with tempfile.TemporaryDirectory(dir=destination.parent) as temporary:
        home = Path(temporary) / "kafka"
        for profile, goal in _GOALS.items():
            options = [f"-DoutputDirectory={home / profile}", "-DincludeScope=runtime"]
            if profile != "broker":
                options.append(f"-DexcludeArtifactIds={_IN_FLINK}")
            output_of(maven.command("--quiet", f"-P{profile}", *options, goal, pom=_POM))
        shutil.rmtree(_POM.with_name("target"))
        home.rename(destination)


def _download_registry(destination: Path) -> None:
    announce(f"Fetching Apicurio's schema registry into {destination}")
    with tempfile.TemporaryDirectory(dir=destination.parent) as temporary:
        home = Path(temporary) / "registry"
        options = [
            f"-Dartifact=io.apicurio:apicurio-registry-app:{_APICURIO}:tar.gz:all",
            f"-DoutputDirectory={home}",
            f"-DmarkersDirectory={temporary}",
        ]
        output_of(maven.command("--quiet", *options, maven.dependency_goal("unpack"), pom=_POM))
        home.rename(destination)


def _link(link: Path, target: Path) -> None:
    if link.resolve() != target.resolve():
        link.unlink(missing_ok=True)
        link.symlink_to(target)
