"""The commands that take a user's SQL: run, check and verify."""

import argparse
import os
from pathlib import Path
from typing import NoReturn

from launcher import surroundings
from launcher.layout import JAR
from launcher.process import LauncherError

_RELATIVE = "relative paths in the script, and in -D options, start at the script's folder"


def add_script_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("script", type=Path, metavar="FILE.sql", help=_RELATIVE)
    surroundings.add_arguments(parser)


def add_check_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="a SQL script, a compiled plan (.json), or a folder with those at any depth",
    )
    parser.add_argument("--json", action="store_true", help="print the report as JSON")
    surroundings.add_arguments(parser)
    parser.epilog = "Status: 0 if all jobs are native, 3 if one falls back, 1 after an error."


def add_verify_arguments(parser: argparse.ArgumentParser) -> None:
    add_script_arguments(parser)
    parser.epilog = (
        "No sink of the script is written to, and no offset is committed. Status: 0 if the results"
        " are identical, 3 if they differ, 4 if they cannot be compared, 1 after an error."
    )


def run(arguments: argparse.Namespace) -> NoReturn:
    _require_readable(arguments.script)
    host = surroundings.host(arguments)
    host.become([JAR], "millrace.cli.Run", [_enter(arguments.script), *arguments.options])


def check(arguments: argparse.Namespace) -> NoReturn:
    form = "json" if arguments.json else "text"
    main = "millrace.cli.check.Check"
    surroundings.host(arguments).become(
        [JAR], main, [form, *arguments.paths, "--", *arguments.options]
    )


def verify(arguments: argparse.Namespace) -> NoReturn:
    _require_readable(arguments.script)
    if not arguments.script.is_file():
        raise LauncherError(
            f"{arguments.script} is a pipe or a device; it must be read repeatedly."
        )
    host = surroundings.host(arguments)
    script = _enter(arguments.script)
    host.become([], "millrace.cli.verify.Verify", [str(JAR), script, *arguments.options])


def _require_readable(script: Path) -> None:
    if not script.exists():
        raise LauncherError(f"{script}: no such file.")
    if script.is_dir():
        raise LauncherError(f"{script} is a folder, not a SQL script.")
    if not os.access(script, os.R_OK):
        raise LauncherError(f"{script}: no permission to read it.")


def _enter(script: Path) -> str:
    """Goes to the script's folder, and returns its absolute path."""
    script = script.absolute()
    if script.is_file() and script.parts[1] not in ("dev", "proc"):
        os.chdir(script.parent)
    return str(script)
