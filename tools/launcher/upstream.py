"""Runs the tests that Flink publishes for its formats, with Millrace's jar on their class path."""

import shutil
from collections import Counter

from launcher import maven
from launcher.layout import JAR, ROOT
from launcher.process import LauncherError, announce, run_visibly

_POM = ROOT / "tests/upstream/pom.xml"
_OUTPUT = _POM.with_name("target")


def run() -> None:
    announce("Running Flink's own tests of flink-avro")
    shutil.rmtree(_OUTPUT, ignore_errors=True)
    run_visibly(maven.command("--no-transfer-progress", f"-Dmillrace.jar={JAR}", "test", pom=_POM))
    report = _OUTPUT / "plans.tsv"
    lines = report.read_text().splitlines() if report.exists() else []
    plans = Counter(line.split("\t")[0] for line in lines)
    announce(f"Their queries: {plans['native']} native, {plans['fallback']} fallback")
    if plans["native"] == 0:
        raise LauncherError("None of those tests ran a query on Millrace.")
