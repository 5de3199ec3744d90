"""Runs JUnit tests through Maven, on a jar that is built from the current sources."""

from pathlib import Path
from typing import Optional

from launcher import flink, jar, kafka, lake, maven
from launcher.freshness import exclusive
from launcher.layout import BUILD, FLINK_HOME, JAR, KAFKA_HOME, LAKE_HOME
from launcher.process import Command, announce, run_visibly

# Calcite's take much time, and some of Flink's fail on decimals that it computes correctly.
WITHOUT_FLINKS_ASSERTIONS = ("-DenableAssertions=false", "-Dtests.options=-ea:millrace...")


def run(preset: str, *options: str, product: Path = JAR) -> None:
    with exclusive(BUILD):
        jar.build_product(preset, jar=product)
    provide_libraries()
    announce("Running the Java and SQL tests")
    run_visibly(command(product, *options))


def provide_libraries() -> None:
    with exclusive(BUILD):
        flink.provide()
        kafka.provide()
        lake.provide()
        lake.provide_python()


def command(product: Path, *options: str) -> Command:
    homes = {"flink": FLINK_HOME, "kafka": KAFKA_HOME, "lake": LAKE_HOME}
    paths = [f"-Dmillrace.jar={product}", *(f"-D{name}.home={at}" for name, at in homes.items())]
    return maven.command("--no-transfer-progress", *paths, *options, "verify")


def on_flink(release: Optional[str]) -> list[str]:
    return [f"-Dflink.home={flink.cached_home(release)}"] if release else []


def only(tests: str) -> list[str]:
    """The options that choose some classes of tests/, without their long parts."""
    return ["--projects=:millrace-tests", f"-Dtest={tests}", "-DexcludedGroups=long"]
