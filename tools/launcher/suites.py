"""The test suites, each built from the current sources before it runs."""

import sys
from collections.abc import Callable, Sequence

from launcher import flink, jar, kafka, lake, maven, native, upstream
from launcher.freshness import exclusive
from launcher.layout import BUILD, FLINK_HOME, JAR, KAFKA_HOME, LAKE_HOME, ROOT
from launcher.process import announce, run_visibly

DEFAULT = ("launcher", "native", "java", "commands")
_OTHER_FLINKS = ("2.2.0",)


def run(suites: Sequence[str], presets: Sequence[str], selection: upstream.Selection) -> None:
    for suite in suites:
        if suite in _OWN:
            _OWN[suite](presets)
        else:
            _upstream(_PUBLISHED[suite], presets, selection)
    announce(f"Passed: {', '.join(suites)}")


def _launcher(_presets: Sequence[str]) -> None:
    announce("Running the launcher's tests")
    discover = ["-m", "unittest", "discover", "--top-level-directory=.", "launcher", "*_test.py"]
    run_visibly([sys.executable, *discover], cwd=ROOT / "tools")


def _native(presets: Sequence[str]) -> None:
    with exclusive(BUILD):
        for preset in presets or ["sanitize"]:
            native.run_tests(preset)
        if not presets:
            # Under ASan the state's pool reuses no memory.
            native.run_tests("release", only="state_test")


def run_java(presets: Sequence[str], *selection: str) -> None:
    with exclusive(BUILD):
        jar.build_product(_jar_preset(presets))
        flink.provide()
        kafka.provide()
        lake.provide()
        lake.provide_python()
    announce("Running the Java and SQL tests")
    paths = [f"-Dmillrace.jar={JAR}", f"-Dflink.home={FLINK_HOME}", f"-Dkafka.home={KAFKA_HOME}"]
    paths.append(f"-Dlake.home={LAKE_HOME}")
    run_visibly(maven.command("--no-transfer-progress", *paths, *selection, "verify"))


def _commands(presets: Sequence[str]) -> None:
    with exclusive(BUILD):
        jar.build_product(_jar_preset(presets))
    announce("Running the examples and the launcher's commands")
    preset = f"MILLRACE_TEST_PRESET={_jar_preset(presets)}"
    # A release is made of the release build.
    tests = ["commands_test", *([] if "dev" in presets else ["adoption_test"])]
    run_visibly(["env", preset, sys.executable, "-m", "unittest", *tests], cwd=ROOT / "tools")


def _jar_preset(presets: Sequence[str]) -> str:
    return "dev" if "dev" in presets else "release"


def _long(presets: Sequence[str]) -> None:
    _native(presets or ["release"])
    with exclusive(BUILD):
        kafka.provide_registry()
    run_java(presets, "-Dgroups=long", "-DexcludedGroups=")


def _versions(presets: Sequence[str]) -> None:
    """The SQL cases, and their savepoints to and from stock, on each other supported release."""
    for release in _OTHER_FLINKS:
        home = f"-Dflink.home={flink.cached_home(release)}"
        run_java(presets, home, "--projects=:millrace-tests", "-Dtest=SqlCasesTest")


def _upstream(
    projects: Sequence[str], presets: Sequence[str], selection: upstream.Selection
) -> None:
    with exclusive(BUILD):
        jar.build_product(_jar_preset(presets))
    for project in projects:
        upstream.run(project, selection)


_OWN: dict[str, Callable[[Sequence[str]], None]] = {
    "launcher": _launcher,
    "native": _native,
    "java": run_java,
    "commands": _commands,
    "long": _long,
    "versions": _versions,
}
_PUBLISHED = {
    "upstream": upstream.PROJECTS,
    **{f"upstream-{name}": [name] for name in upstream.PROJECTS},
}
SUITES = (*_OWN, *_PUBLISHED)
