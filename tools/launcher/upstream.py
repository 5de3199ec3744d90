"""Runs the tests that other projects publish, with Millrace's jar on their class path.

Each folder of tests/upstream is one project's suite: a pom that says which tests run on which jars.
"""

import shutil
from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from launcher import maven
from launcher.layout import JAR, ROOT
from launcher.process import LauncherError, announce, run_visibly

_HOME = ROOT / "tests/upstream"
PROJECTS = sorted(pom.parent.name for pom in _HOME.glob("*/pom.xml"))


def run(project: str) -> None:
    announce(f"Running the published tests in tests/upstream/{project}")
    pom = _HOME / project / "pom.xml"
    output = pom.with_name("target")
    shutil.rmtree(output, ignore_errors=True)
    try:
        run_visibly(
            maven.command("--no-transfer-progress", f"-Dmillrace.jar={JAR}", "test", pom=pom)
        )
    finally:
        tests, plans = _outcomes(output / "surefire-reports"), _plans(output / "plans.tsv")
        announce(
            f"{project}: {tests['passed']} tests passed, {tests['failed']} failed, "
            f"{tests['skipped']} were skipped. "
            f"Their queries: {plans['native']} native, {plans['fallback']} fallback"
        )
    if plans["native"] == 0:
        raise LauncherError("None of those tests ran a query on Millrace.")


def _outcomes(reports: Path) -> Counter[str]:
    def outcome(case: ElementTree.Element) -> str:
        tags = {child.tag for child in case}
        if tags & {"failure", "error"}:
            return "failed"
        return "skipped" if "skipped" in tags else "passed"

    roots = (ElementTree.parse(report).getroot() for report in reports.glob("TEST-*.xml"))
    return Counter(outcome(case) for root in roots for case in root.iter("testcase"))


def _plans(report: Path) -> Counter[str]:
    lines = report.read_text().splitlines() if report.exists() else []
    return Counter(line.split("\t")[0] for line in lines)
