"""The test suites, each built from the current sources before it runs."""

import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, Optional

from launcher import (
    costs,
    jar,
    junit,
    kafka,
    native,
    planted,
    pyflink,
    s3,
    sanitizers,
    upstream,
    versions,
)
from launcher.freshness import exclusive
from launcher.layout import BUILD, ROOT
from launcher.process import announce, run_visibly

DEFAULT = ("launcher", "native", "costs", "java", "commands", "upstream-slice")
_SLICE = upstream.Selection(only=None, sample=40)


class Request(NamedTuple):
    """The flags of `millrace test`. Each suite reads those that apply to it."""

    presets: Sequence[str]
    selection: upstream.Selection
    release: Optional[str]

    @property
    def jar_preset(self) -> str:
        return "dev" if "dev" in self.presets else "release"


_Suite = Callable[[Request], None]


def run(suites: Sequence[str], request: Request) -> None:
    for suite in suites:
        SUITES[suite](request)
    announce(f"Passed: {', '.join(suites)}")


def _launcher(_request: Request) -> None:
    announce("Running the launcher's tests")
    discover = ["-m", "unittest", "discover", "--top-level-directory=.", "launcher", "*_test.py"]
    run_visibly([sys.executable, *discover], cwd=ROOT / "tools")


def _native(request: Request) -> None:
    with exclusive(BUILD):
        for preset in request.presets or ["sanitize"]:
            native.run_tests(preset)
        if not request.presets:
            # Under ASan the state's pool reuses no memory.
            native.run_tests("release", only="state_test")


def _java(*options: str) -> _Suite:
    return lambda request: junit.run(request.jar_preset, *options)


def _object_storage(request: Request) -> None:
    _java(*junit.only("ObjectStorageTest"), f"-Ds3.home={s3.provide()}")(request)


def _commands(request: Request) -> None:
    with exclusive(BUILD):
        jar.build_product(request.jar_preset)
    announce("Running the examples and the launcher's commands")
    preset = f"MILLRACE_TEST_PRESET={request.jar_preset}"
    # A release is made of the release build.
    tests = ["commands_test", *([] if "dev" in request.presets else ["adoption_test"])]
    run_visibly(["env", preset, sys.executable, "-m", "unittest", *tests], cwd=ROOT / "tools")


def _long(request: Request) -> None:
    _native(request._replace(presets=request.presets or ["release"]))
    with exclusive(BUILD):
        kafka.provide_registry()
    _java("-Dgroups=long", "-DexcludedGroups=")(request)


def _upstream(projects: Sequence[str], request: Request) -> None:
    with exclusive(BUILD):
        jar.build_product(request.jar_preset)
    for project in projects:
        upstream.run(project, request.selection)


SUITES: dict[str, _Suite] = {
    "launcher": _launcher,
    "native": _native,
    "costs": lambda _: costs.run(),
    "java": _java(),
    "commands": _commands,
    "upstream-slice": lambda request: _upstream(["planner"], request._replace(selection=_SLICE)),
    "long": _long,
    "faults": _java(*junit.only("FaultsTest")),
    "soak": _java(*junit.only("SoakTest")),
    "s3": _object_storage,
    "planted": lambda _: planted.run(),
    "addresses": lambda _: sanitizers.check_addresses(),
    "threads": lambda _: sanitizers.check_threads(),
    "pyflink": lambda request: pyflink.run_test(request.jar_preset),
    "versions": lambda request: versions.run(request.jar_preset, request.release),
    "upstream": partial(_upstream, upstream.PROJECTS),
    **{f"upstream-{name}": partial(_upstream, [name]) for name in upstream.PROJECTS},
}
