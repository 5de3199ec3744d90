"""The command line. Whatever can be refused is refused here, before anything is built."""

import argparse
from collections.abc import Callable, Sequence

from launcher import (
    bench,
    export,
    flags,
    flink,
    fuzz,
    installation,
    jar,
    kafka,
    lake,
    lint,
    release,
    scripts,
    suites,
    upstream,
)
from launcher.freshness import exclusive
from launcher.layout import BUILD, IS_CHECKOUT, KAFKA_HOME, LAKE_HOME
from launcher.process import LauncherError, announce

AddCommand = Callable[[str, Callable[[argparse.Namespace], object], str], argparse.ArgumentParser]

_LANGUAGES = ("cpp", "java", "python")


def main(argv: Sequence[str]) -> int:
    arguments = parser().parse_args(argv or ["--help"])
    try:
        arguments.action(arguments)
    except (LauncherError, OSError) as error:
        announce(str(error))
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def parser() -> argparse.ArgumentParser:
    whole = argparse.ArgumentParser(
        prog="millrace",
        description="Millrace runs Flink SQL on a vectorized C++ engine. "
        "Each command first fetches and builds what it needs.",
    )
    commands = whole.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(
        name: str, action: Callable[[argparse.Namespace], object], summary: str
    ) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=f"{name}: {summary}.")
        added.set_defaults(action=action)
        return added

    _add_user_commands(command)
    if IS_CHECKOUT:
        _add_developer_commands(command)
    return whole


def _add_user_commands(command: AddCommand) -> None:
    scripts.add_check_arguments(
        command("check", scripts.check, "say which jobs would run natively, without running them")
    )
    scripts.add_verify_arguments(
        command("verify", scripts.verify, "run a script on both engines, and compare the results")
    )
    scripts.add_script_arguments(
        command("run", scripts.run, "run a SQL script on an embedded Flink")
    )
    installation.add_arguments(
        command("install", installation.install, "copy the jar into a Flink installation")
    )
    installation.add_doctor_arguments(
        command("doctor", installation.doctor, "examine a Flink installation, and say what to fix")
    )
    export.add_arguments(
        command("export", export.run, "write a checkpoint as a savepoint that stock Flink restores")
    )


def _add_developer_commands(command: AddCommand) -> None:
    build = command("build", _build, "build the jar for Flink's lib/, build/millrace.jar")
    flags.add_preset(build)
    build.add_argument(
        "--require-portable",
        action="store_true",
        help="fail, rather than warn, if the jar would not load in Flink's Docker image",
    )

    command("release", lambda _: release.make(), "make a release in build/release")

    bench.add_arguments(command("bench", bench.run, "measure Millrace against stock Flink"))

    fuzz.add_arguments(
        command("fuzz", fuzz.run, "compare random SQL with Flink's results, or fuzz the parsers")
    )

    test = command("test", _test, "run the tests")
    flags.add_names(test, "SUITE", list(suites.SUITES), ", ".join(suites.DEFAULT))
    test.add_argument(
        "--preset",
        dest="presets",
        action="append",
        default=[],
        choices=["dev", "sanitize", "release"],
        help="the C++ build to test; may be repeated (default: sanitize and release)",
    )
    upstream.add_arguments(test)
    flags.add_release(test, "of the suite versions, only this Flink")

    check = command("lint", _lint, "run the linters")
    flags.add_names(check, "LINTER", lint.LINTERS, "all")
    check.add_argument(
        "--skip", action="append", default=[], choices=lint.LINTERS, help="leave this one out"
    )

    layout = command(
        "format", lambda a: lint.apply_formatters(a.names or _LANGUAGES), "apply the formatters"
    )
    flags.add_names(layout, "LANGUAGE", _LANGUAGES, "all")

    command("flink", _provide_flink, "assemble stock Flink in build/flink and print that path")
    command("kafka", _provide_kafka, "fetch Kafka's jars into build/kafka and print that path")
    command("lake", _provide_lake, "fetch the lake connectors into build/lake and print that path")


def _test(arguments: argparse.Namespace) -> None:
    selection = upstream.Selection(arguments.only, arguments.sample)
    request = suites.Request(arguments.presets, selection, arguments.release)
    suites.run(arguments.names or suites.DEFAULT, request)


def _lint(arguments: argparse.Namespace) -> None:
    lint.check([name for name in arguments.names or lint.LINTERS if name not in arguments.skip])


def _build(arguments: argparse.Namespace) -> None:
    with exclusive(BUILD):
        jar.build_product(arguments.preset, require_portable=arguments.require_portable)


def _provide_flink(_arguments: argparse.Namespace) -> None:
    print(flink.default_home())


def _provide_kafka(_arguments: argparse.Namespace) -> None:
    with exclusive(BUILD):
        kafka.provide()
    print(KAFKA_HOME)


def _provide_lake(_arguments: argparse.Namespace) -> None:
    with exclusive(BUILD):
        lake.provide()
        lake.provide_python()
    print(LAKE_HOME)
