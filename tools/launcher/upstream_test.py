import tempfile
import unittest
from pathlib import Path

from launcher import upstream

_REPORT = """<testsuite>
  <testcase name="a"/><testcase name="b"><system-out>text</system-out></testcase>
  <testcase name="c"><failure/></testcase><testcase name="d"><error/></testcase>
  <testcase name="e"><skipped message="excused: it compares a whole EXPLAIN"/></testcase>
  <testcase name="f"><skipped message="outside the sample"/></testcase>
  <testcase name="g"><skipped/></testcase>
</testsuite>"""


class SummaryTest(unittest.TestCase):
    def test_counts_outcomes_and_ranks_reasons(self) -> None:
        with tempfile.TemporaryDirectory() as name:
            output = Path(name)
            (output / "surefire-reports").mkdir()
            (output / "surefire-reports/TEST-One.xml").write_text(_REPORT)
            plans = "fallback\trare\nnative\nfallback\tcommon\nfallback\tcommon\n"
            (output / "plans.tsv").write_text(plans)
            self.assertEqual(
                upstream.summary(output).splitlines(),
                [
                    "2 tests passed, 2 failed, 1 are excused, 2 were skipped. "
                    "Their queries: 1 native, 3 fallback",
                    "     2 common",
                    "     1 rare",
                ],
            )

    def test_a_run_that_never_began_counts_nothing(self) -> None:
        with tempfile.TemporaryDirectory() as name:
            self.assertIn("0 tests passed, 0 failed", upstream.summary(Path(name)))
