"""Runs a PyFlink job with the jar, on PyFlink's own wheels."""

import os
import sys
from pathlib import Path

from launcher import downloads, flink, jar, pypi
from launcher.layout import ROOT
from launcher.process import announce, output_of, run_visibly


def run_test(preset: str) -> None:
    jar.provide_product(preset)
    packages = downloads.cached(pypi.HOME / "pyflink" / flink.version(), "PyFlink", _install)
    announce("Running a PyFlink job")
    os.environ["PYTHONPATH"] = str(packages)
    run_visibly([sys.executable, "-m", "unittest", "pyflink_test"], cwd=ROOT / "tools")


def _install(home: Path) -> None:
    output_of([*pypi.pip(), "install", f"--target={home}", f"apache-flink=={flink.version()}"])
