"""Runs ./millrace as a user would, from another folder, with the real jar."""

import os
import re
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from launcher import native
from launcher.layout import ROOT

_PRESET = os.environ.get("MILLRACE_TEST_PRESET", "release")
_RUN = [str(ROOT / "millrace"), "run", f"--preset={_PRESET}"]


class CommandsTest(unittest.TestCase):
    def setUp(self) -> None:
        temporary = tempfile.TemporaryDirectory(prefix="with spacé ")
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)

    def launch(self, *command: str, status: int = 0) -> "subprocess.CompletedProcess[str]":
        result = subprocess.run(
            command, cwd=self.folder, capture_output=True, encoding="utf-8", check=False
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def example(self, name: str, *options: str) -> str:
        return self.launch(*_RUN, *options, str(ROOT / "examples" / name)).stdout

    def test_examples_run_natively_with_stock_results(self) -> None:
        for name, rows in (("auctions.sql", 3 + 2), ("leaderboard.sql", 3 + 7)):
            with self.subTest(name):
                ours, stock = self.example(name), self.example(name, "-Dmillrace.enabled=false")
                self.assertEqual(ours.count("runs natively."), 2, ours)
                self.assertEqual(stock.count("runs on stock Flink"), 2, stock)
                self.assertEqual(len(final_rows(stock)), rows)
                self.assertEqual(final_rows(ours), final_rows(stock))

    def test_arrows_library_takes_what_exists_once_from_the_engine(self) -> None:
        library = native.build_folder(_PRESET) / "libmillrace_arrow.so"
        symbols = self.launch("objdump", "--dynamic-syms", str(library)).stdout.splitlines()
        shared = ["*UND*" in line for line in symbols if "process_wide" in line]
        self.assertEqual(shared, [True, True])

    def test_explain_gives_the_verdict(self) -> None:
        self.assertRegex(self.example("explain.sql"), r"== Millrace ==\s+native")

    def test_the_fuzzer_repeats_a_seed(self) -> None:
        fuzz = [_RUN[0], "fuzz", f"--preset={_PRESET}", "--only=ABS", "--seed=7", "--count=100"]
        out = self.launch(*fuzz).stdout
        self.assertRegex(out, r"Compared 1\d\d queries, \d{2,} of them wholly native\..* 0 differ")
        self.assertEqual(self.launch(*fuzz).stdout, out)

    def test_a_mistyped_option_gets_one_message(self) -> None:
        (self.folder / "a.sql").write_text("SET 'millrace.fallback' = 'qeury';\nSELECT 1;")
        err = self.launch(*_RUN, "a.sql", status=1).stderr
        self.assertRegex(err, r"millrace: .*a\.sql:1: .*millrace\.fallback")
        self.assertIn("qeury", err)
        self.assertNotIn("\tat ", err)

    def test_an_unknown_option_is_refused(self) -> None:
        (self.folder / "a.sql").write_text("SELECT 1;")
        err = self.launch(*_RUN, "-Dmillrace.enabeld=false", "a.sql", status=1).stderr
        self.assertRegex(err, r"no option 'millrace\.enabeld'.* millrace\.enabled")

    def test_export_leaves_no_trace_of_millrace(self) -> None:
        export = (str(ROOT / "millrace"), "export", f"--preset={_PRESET}")
        checkpoint = ROOT / "tests/golden/version-1"
        printed = self.launch(*export, str(checkpoint), "way back").stdout
        self.assertTrue(printed.endswith("/way back\n"), printed)
        self.assertIn(b"Millrace", (checkpoint / "_metadata").read_bytes())
        written = b"".join(file.read_bytes() for file in (self.folder / "way back").iterdir())
        self.assertIn(b"accState", written)
        self.assertNotIn(b"Millrace", written)

        err = self.launch(*export, ".", "other", status=1).stderr
        self.assertRegex(err, r"millrace: .*_metadata")
        self.assertNotIn("\tat ", err)

    def test_rows_stream_until_ctrl_c(self) -> None:
        (self.folder / "a.sql").write_text(
            "CREATE TABLE t (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '10');"
            "SELECT 'tick', n FROM t"
        )
        with subprocess.Popen(
            [*_RUN, str(self.folder / "a.sql")],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            # A test run in the background inherits an ignored SIGINT.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
        ) as job:
            assert job.stdout is not None
            self.assertTrue(any("tick" in line for line in job.stdout))
            job.send_signal(signal.SIGINT)
            rest = job.stdout.read()
        self.assertEqual(job.returncode, 130)
        self.assertRegex(rest, r"\A([|+].*\n)+\Z")

    @unittest.skipUnless(_PRESET == "release", "the benchmark always builds the release preset")
    def test_the_benchmark_compares_the_engines(self) -> None:
        bench = ["bench", "--queries=q4", "--input=json", "--events=10k"]
        self.assertIn("stateful (1 counted)", self.launch(str(ROOT / "millrace"), *bench).stdout)

    @unittest.skipUnless(_PRESET == "release", "the benchmark always builds the release preset")
    def test_the_held_out_workloads_are_native_and_equal(self) -> None:
        table = self.launch(str(ROOT / "millrace"), "bench", "--held-out", "--events=2k").stdout
        self.assertIn("all (3 counted)", table)

    @unittest.skipUnless(_PRESET == "release", "the benchmark always builds the release preset")
    def test_the_kafka_benchmark_compares_the_engines(self) -> None:
        bench = ["bench", "--kafka=nexmark,copy", "--queries=q4", "--formats=protobuf"]
        tables = self.launch(str(ROOT / "millrace"), *bench, "--events=5k").stdout
        self.assertRegex(tables, r"\| q4 .* [\d.]+x \|")
        self.assertRegex(tables, r"\| protobuf .* 1\.00 / 1\.00 .* [\d.]+x \|")

    @unittest.skipUnless(_PRESET == "release", "the benchmark always builds the release preset")
    def test_the_lake_benchmark_compares_the_engines(self) -> None:
        bench = ["bench", "--lake=copy", "--systems=iceberg", "--events=2k"]
        table = self.launch(str(ROOT / "millrace"), *bench).stdout
        self.assertRegex(table, r"\| iceberg .* [\d.]+x \|")

    @unittest.skipUnless(_PRESET == "release", "the benchmark always builds the release preset")
    def test_the_function_benchmark_times_both_engines(self) -> None:
        table = self.launch(str(ROOT / "millrace"), "bench", "--functions=ABS|UPPER").stdout
        self.assertRegex(table, r"\| `UPPER\(STRING\)` \| [\d.]+ \| [\d.]+ \| [\d.]+x \|")
        self.assertIn("Geometric mean of 2 functions", table)

    @unittest.skipUnless(_PRESET == "release", "the benchmark always builds the release preset")
    def test_the_large_state_benchmark_spills(self) -> None:
        bench = ["bench", "--large-state=join-uniform", "--memory-mb=32", "--state-ratio=2"]
        table = self.launch(str(ROOT / "millrace"), *bench, "--engine=millrace").stdout
        cells = table.partition("| join-uniform |")[2].split("|")
        self.assertGreater(float(cells[2]), 0, table)


def final_rows(output: str) -> list[list[str]]:
    """The rows that printed tables end with. A changelog's steps depend on how its inputs race."""
    rows: list[list[str]] = []
    for rule_above, cells in re.findall(r"^(\+.*\n)?\|(.*)\|$", output, re.MULTILINE):
        row = [cell.strip() for cell in cells.split("|")]
        if rule_above and all(re.fullmatch(r"[a-z_]+", cell) for cell in row):
            continue
        if row[0] in ("-U", "-D"):
            rows.remove(row[1:])
        else:
            rows.append(row[1:] if row[0] in ("+I", "+U") else row)
    return sorted(rows)
