"""Fetches the jars that Kafka's tests and benchmark need. None of them is part of the product.

build/kafka links to a folder in the cache, with a folder for each profile of the pom below.
"""

import shutil
from pathlib import Path

from launcher import downloads, maven
from launcher.layout import CACHE, JAVA, KAFKA_HOME
from launcher.process import output_of

_POM = JAVA / "broker/jars/pom.xml"
_APICURIO = "2.3.1.Final"


def provide() -> None:
    folder = CACHE / "kafka" / downloads.fingerprint(_POM)
    what = "Kafka's broker, Flink's connector and the formats"
    downloads.link(KAFKA_HOME, downloads.cached(folder, what, _download))


def provide_registry() -> None:
    """Links build/registry to a schema registry's server, which is 100 MB."""
    folder = CACHE / "kafka" / f"apicurio-{_APICURIO}"
    downloads.cached(folder, "Apicurio's schema registry", _download_registry)
    downloads.link(KAFKA_HOME.with_name("registry"), folder)


def class_path() -> list[Path]:
    """The plain connector and formats, to go after Flink's own jars."""
    return [jar for name in ("plain", "confluent") for jar in sorted(KAFKA_HOME.glob(f"{name}/*"))]


def _download(home: Path) -> None:
    downloads.copy_jars(_POM, "broker", home, beside_flink=False)
    downloads.copy_jars(_POM, "plain", home, beside_flink=True)
    downloads.copy_jars(_POM, "shaded", home, beside_flink=True)
    downloads.copy_jars(_POM, "confluent", home, beside_flink=True, goal="package")
    shutil.rmtree(_POM.with_name("target"))


def _download_registry(home: Path) -> None:
    options = [
        f"-Dartifact=io.apicurio:apicurio-registry-app:{_APICURIO}:tar.gz:all",
        f"-DoutputDirectory={home}",
        f"-DmarkersDirectory={home.parent}",
    ]
    output_of(maven.command("--quiet", *options, maven.dependency_goal("unpack"), pom=_POM))
