"""Runs the tests that other projects publish, with Millrace's jar on their class path.

Each folder of tests/upstream is one project's suite: a pom that says which tests run on which jars.
"""

import argparse
import shutil
from collections import Counter
from pathlib import Path
from typing import NamedTuple, Optional
from xml.etree import ElementTree

from launcher import flags, maven
from launcher.layout import JAR, ROOT
from launcher.process import LauncherError, announce, run_visibly

_HOME = ROOT / "tests/upstream"
_LEAST_NATIVE = 0.95
_RANKED_REASONS = 20
PROJECTS = sorted(pom.parent.name for pom in _HOME.glob("*/pom.xml"))


class Selection(NamedTuple):
    """Which tests of a suite run."""

    only: Optional[str]
    sample: int


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--only",
        metavar="CLASSES",
        help="of an upstream suite, these classes or methods, such as '*Join*ITCase,Rank*#test*'",
    )
    parser.add_argument(
        "--sample",
        type=flags.number_between(1, 10_000),
        default=1,
        metavar="N",
        help="of upstream-planner, a fixed one test in N",
    )


def run(project: str, selection: Selection) -> None:
    announce(f"Running the published tests in tests/upstream/{project}")
    pom = _HOME / project / "pom.xml"
    output = pom.with_name("target")
    shutil.rmtree(output, ignore_errors=True)
    options = [f"-Dmillrace.jar={JAR}", f"-Dupstream.sample={selection.sample}"]
    options += [f"-Dtest={selection.only}"] if selection.only else []
    try:
        run_visibly(maven.command("--no-transfer-progress", *options, "test", pom=pom))
    finally:
        announce(f"{project}: {summary(output)}")
    verdicts = _verdicts(output)
    if "native" not in verdicts:
        raise LauncherError("None of those tests ran a query on Millrace.")
    is_whole = project == "planner" and selection == Selection(only=None, sample=1)
    if is_whole and verdicts.count("native") < _LEAST_NATIVE * len(verdicts):
        raise LauncherError(f"Fewer than {_LEAST_NATIVE:.0%} of the queries ran natively.")


def summary(output: Path) -> str:
    """The counts of a run that has left its reports in `output`, and why queries fell back."""
    reports = (ElementTree.parse(file) for file in output.glob("surefire-reports/TEST-*.xml"))
    tests = Counter(_outcome(case) for report in reports for case in report.iter("testcase"))
    verdicts = _verdicts(output)
    reasons = Counter(line.partition("\t")[2] for line in verdicts if line != "native")
    counts = (
        f"{tests['passed']} tests passed, {tests['failed']} failed, {tests['excused']} are "
        f"excused, {tests['skipped']} were skipped. "
        f"Their queries: {verdicts.count('native')} native, {sum(reasons.values())} fallback"
    )
    ranking = (f"{count:6} {reason}" for reason, count in reasons.most_common(_RANKED_REASONS))
    return "\n".join([counts, *ranking])


def _outcome(case: ElementTree.Element) -> str:
    if {child.tag for child in case} & {"failure", "error"}:
        return "failed"
    skipped = case.find("skipped")
    if skipped is None:
        return "passed"
    return "excused" if skipped.get("message", "").startswith("excused:") else "skipped"


def _verdicts(output: Path) -> list[str]:
    report = output / "plans.tsv"
    return report.read_text(encoding="utf-8").split("\n")[:-1] if report.exists() else []
