"""The test suites, each built from the current sources before it runs."""

import sys
from collections.abc import Callable, Sequence
from typing import Optional

from launcher import jar, junit, kafka, native, planted, pyflink, s3, sanitizers, upstream, versions
from launcher.freshness import exclusive
from launcher.layout import BUILD, ROOT
from launcher.process import announce, run_visibly

DEFAULT = ("launcher", "native", "java", "commands", "upstream-slice")
_SLICE = upstream.Selection(only=None, sample=40)


def run(
    suites: Sequence[str],
    presets: Sequence[str],
    selection: upstream.Selection,
    release: Optional[str],
) -> None:
    for suite in suites:
        if suite == "versions":
            versions.run(_jar_preset(presets), release)
        elif suite in _OWN:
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


def _java(presets: Sequence[str], *selection: str) -> None:
    junit.run(_jar_preset(presets), *selection)


def _named(test: str, *properties: str) -> Callable[[Sequence[str]], None]:
    return lambda presets: _java(presets, *junit.only(test), *properties)


def _object_storage(presets: Sequence[str]) -> None:
    _named("ObjectStorageTest", f"-Ds3.home={s3.provide()}")(presets)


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
    _java(presets, "-Dgroups=long", "-DexcludedGroups=")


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
    "java": _java,
    "commands": _commands,
    "upstream-slice": lambda presets: _upstream(["planner"], presets, _SLICE),
    "long": _long,
    "faults": _named("FaultsTest"),
    "soak": _named("SoakTest"),
    "s3": _object_storage,
    "planted": lambda _: planted.run(),
    "addresses": lambda _: sanitizers.check_addresses(),
    "threads": lambda _: sanitizers.check_threads(),
    "pyflink": lambda presets: pyflink.run_test(_jar_preset(presets)),
}
_PUBLISHED = {
    "upstream": upstream.PROJECTS,
    **{f"upstream-{name}": [name] for name in upstream.PROJECTS},
}
SUITES = (*_OWN, "versions", *_PUBLISHED)
