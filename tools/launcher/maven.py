"""Compiles the Java half. Maven takes seconds to start, so it runs only when a source changed."""

from collections.abc import Sequence
from pathlib import Path

from launcher import toolchain
from launcher.freshness import Stamp
from launcher.layout import JAVA, files_under
from launcher.process import Command, announce, output_of

PRODUCT_MODULES = (
    "runtime",
    "planner",
    "connectors/formats",
    "connectors/columnar",
    "connectors/files",
    "connectors/kafka",
    "connectors/iceberg",
    "connectors/paimon",
    "connectors/fluss",
    "connectors/delta",
)


def command(*arguments: str, pom: Path = JAVA / "pom.xml") -> Command:
    return [toolchain.maven(), "--batch-mode", "--file", pom, *arguments]


def dependency_goal(name: str) -> str:
    return f"org.apache.maven.plugins:maven-dependency-plugin:3.8.1:{name}"


def copy_artifact(coordinates: str, folder: Path) -> None:
    options = [f"-Dartifact={coordinates}", f"-DoutputDirectory={folder}"]
    output_of(command("--quiet", "--non-recursive", *options, dependency_goal("copy")))


def compile_modules(modules: Sequence[str]) -> None:
    inputs = [JAVA / "pom.xml"]
    for module in modules:
        inputs += [JAVA / module / "pom.xml", *files_under(JAVA / module / "src/main/java")]
        inputs += files_under(JAVA / module / "src/main/protobuf")
    stamp = Stamp(JAVA / modules[0] / "target" / "compiled.stamp", inputs)
    # Another run of Maven that fails to compile a module deletes its classes.
    if stamp.is_current() and all(any(files_under(_classes(m), "*.class")) for m in modules):
        return
    first = "" if _classes(modules[0]).is_dir() else "; Maven may download libraries first"
    announce(f"Compiling Java ({', '.join(modules)}){first}")
    # A warning that only a later JDK gives must not stop a user's build. The linter stops.
    lenient = "-Dmaven.compiler.failOnWarning=false"
    with stamp.renewing():
        output_of(command("--quiet", "--projects", ",".join(modules), lenient, "compile"))


def contents(module: str) -> dict[str, Path]:
    """A compiled module's files, by their names in a jar."""
    # Resources come from the sources, since Maven keeps its copy of one that was deleted.
    folders = {_classes(module): "*.class", JAVA / module / "src/main/resources": "*"}
    return {
        file.relative_to(folder).as_posix(): file
        for folder, pattern in folders.items()
        for file in files_under(folder, pattern)
    }


def _classes(module: str) -> Path:
    return JAVA / module / "target" / "classes"
