"""The command line of `millrace export`."""

import argparse
import os
from pathlib import Path
from typing import NoReturn

from launcher import surroundings
from launcher.layout import JAR
from launcher.process import LauncherError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "checkpoint", metavar="CHECKPOINT", help="a checkpoint's or savepoint's folder, or its URI"
    )
    parser.add_argument("directory", metavar="DIR", help="for the savepoint; empty or absent")
    surroundings.add_arguments(parser)
    parser.epilog = "For a job on Flink 1.20, give --flink: it cannot read a later one's savepoint."


def run(arguments: argparse.Namespace) -> NoReturn:
    checkpoint: str = arguments.checkpoint
    if ":/" not in checkpoint and not Path(checkpoint).exists():
        raise LauncherError(f"{checkpoint}: no such file or folder.")
    host = surroundings.host(arguments)
    if arguments.flink:
        # For its file systems, such as S3.
        os.environ.setdefault("FLINK_CONF_DIR", str(host.home / "conf"))
        os.environ.setdefault("FLINK_PLUGINS_DIR", str(host.home / "plugins"))
    host.become([JAR], "millrace.Export", [checkpoint, arguments.directory, *arguments.options])
