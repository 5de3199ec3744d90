"""Runs other programs and reports progress. Standard output is left to results."""

import os
import shlex
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Optional, Union

from launcher.layout import ROOT

Command = Sequence[Union[str, Path]]
PROCESSORS = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
_MAX_WORDS_SHOWN = 12


class LauncherError(Exception):
    """Ends the launcher with this message and no stack trace."""


def announce(message: str) -> None:
    print(f"millrace: {message}", file=sys.stderr, flush=True)


def quoted(command: Command) -> str:
    """For a message. A long list of files is cut short."""
    shown = shlex.join(str(word) for word in command[:_MAX_WORDS_SHOWN])
    return shown + (" ..." if len(command) > _MAX_WORDS_SHOWN else "")


def attempt(
    command: Command, *, cwd: Path = ROOT, stdin: Optional[str] = None
) -> "subprocess.CompletedProcess[str]":
    """Runs silently. The result's stdout holds both output streams."""
    return subprocess.run(
        command,
        cwd=cwd,
        input=stdin or "",
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        env={**os.environ, "LANGUAGE": "en"},
        check=False,
    )


def output_of(command: Command, *, cwd: Path = ROOT) -> str:
    """Runs silently, but shows the output of a command that fails."""
    result = attempt(command, cwd=cwd)
    if result.returncode != 0:
        raise LauncherError(f"This command failed: {quoted(command)}\n{result.stdout.rstrip()}")
    return result.stdout


def run_visibly(command: Command, *, cwd: Path = ROOT) -> None:
    if subprocess.run(command, cwd=cwd, stdout=sys.stderr, check=False).returncode != 0:
        raise LauncherError(f"This command failed: {quoted(command)}")
