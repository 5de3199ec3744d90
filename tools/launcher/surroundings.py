"""The Flink, the jars and the options with which a user's command runs."""

import argparse
import os
from pathlib import Path

from launcher import embedded, flags, installation
from launcher.process import LauncherError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    flags.add_flink_options(parser)
    parser.add_argument(
        "--jar",
        dest="jars",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="a jar with connectors or functions, or a folder of them; may be repeated",
    )
    parser.add_argument(
        "--flink",
        type=Path,
        metavar="FLINK_HOME",
        help="use the jars of this installation's lib folder (default: a plain Flink, fetched)",
    )
    flags.add_preset(parser)


def host(arguments: argparse.Namespace) -> embedded.Host:
    extra = [jar for path in arguments.jars for jar in _jars_at(path.absolute())]
    home = arguments.flink.absolute() if arguments.flink else None
    if home:
        installation.require_fit(home)
    embedded.build(arguments.preset)
    return embedded.Host.at(home, extra)


def _jars_at(path: Path) -> list[Path]:
    jars = sorted(path.glob("*.jar")) if path.is_dir() else [path]
    if not jars:
        raise LauncherError(f"{path} has no jar.")
    if not path.exists():
        raise LauncherError(f"{path}: no such file or folder.")
    if any(os.pathsep in str(jar) for jar in jars):
        raise LauncherError(f"Java cannot use a jar with '{os.pathsep}' in its path: {path}")
    return jars
