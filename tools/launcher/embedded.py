"""Starts the Java programs, which embed Flink. They take over the launcher's process."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from launcher import flink, jar, toolchain
from launcher.freshness import exclusive
from launcher.layout import BUILD, CLI_JAR, JAR
from launcher.process import LauncherError

_OUTPUT_OPTIONS = ("-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-Dlog4j2.level=OFF")


def run_script(arguments: argparse.Namespace) -> NoReturn:
    script: Path = arguments.script
    if not script.exists():
        raise LauncherError(f"{script}: no such file.")
    if script.is_dir():
        raise LauncherError(f"{script} is a folder, not a SQL script.")
    if not os.access(script, os.R_OK):
        raise LauncherError(f"{script}: no permission to read it.")
    build(arguments.preset)
    script = script.absolute()
    if script.is_file() and script.parts[1] not in ("dev", "proc"):
        os.chdir(script.parent)
    become_jvm([JAR], "millrace.cli.Run", [str(script), *arguments.options])


def run_export(arguments: argparse.Namespace) -> NoReturn:
    checkpoint: str = arguments.checkpoint
    if ":/" not in checkpoint and not Path(checkpoint).exists():
        raise LauncherError(f"{checkpoint}: no such file or folder.")
    build(arguments.preset)
    become_jvm([JAR], "millrace.Export", [checkpoint, arguments.directory])


def build(preset: str) -> None:
    with exclusive(BUILD):
        jar.build_product(preset)
    build_host()


def build_host() -> None:
    with exclusive(BUILD):
        jar.build_cli()
        flink.provide()


def become_jvm(
    jars: Sequence[Path], main_class: str, arguments: Sequence[str], after: Sequence[Path] = ()
) -> NoReturn:
    """Flink's own jars go between `jars` and `after`."""
    java = str(toolchain.java())
    class_path = os.pathsep.join(map(str, [CLI_JAR, *jars, *flink.class_path(), *after]))
    if os.environ.get("LC_ALL") in ("C", "POSIX"):
        os.environ["LC_ALL"] = "C.UTF-8"  # Or the JVM cannot open a file with a non-ASCII name.
    options = [*flink.jvm_options(), *_OUTPUT_OPTIONS]
    os.execv(java, [java, *options, "-cp", class_path, main_class, *arguments])
