"""A job of PyFlink's Table API, with a Python function between native operators."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from launcher import flink
from launcher.layout import JAR

_JOB = """
import json, sys
from pyflink.table import EnvironmentSettings, TableEnvironment
from pyflink.table.udf import udf

tables = TableEnvironment.create(EnvironmentSettings.in_streaming_mode())
for key, value in {
    "millrace.enabled": sys.argv[1], "millrace.fallback": "fail", "parallelism.default": "1",
    "python.executable": sys.executable,
}.items():
    tables.get_config().set(key, value)
tables.create_temporary_function("label", udf(lambda k: f"group {k}", result_type="STRING"))
tables.execute_sql('''CREATE TABLE t (n INT) WITH ('connector' = 'datagen',
    'fields.n.kind' = 'sequence', 'fields.n.start' = '1', 'fields.n.end' = '500')''')
totals = tables.sql_query("SELECT label(MOD(n, 7)), SUM(n) FROM t GROUP BY label(MOD(n, 7))")
with totals.execute().collect() as rows:
    changes = [f"{row.get_row_kind()} {tuple(row)}" for row in rows]
print(json.dumps({"plan": totals.explain(), "changes": changes}))
"""


class PyFlinkTest(unittest.TestCase):
    def test_a_job_runs_natively_with_stock_changes(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            home = Path(folder)
            stock = flink.cached_home()
            for name in ("bin", "conf", "opt", "plugins"):
                (home / name).symlink_to(stock / name)
            for name in ("lib", "log"):
                (home / name).mkdir()
            for file in [*flink.class_path(stock), JAR]:
                (home / "lib" / file.name).symlink_to(file)
            ours, theirs = (self.run_job(home, enabled) for enabled in ("true", "false"))

        self.assertRegex(ours["plan"], r"== Millrace ==\s+native")
        self.assertIn("jvm: PythonCalc: Flink's own operator", ours["plan"])
        self.assertNotIn("Millrace", theirs["plan"])
        self.assertEqual(len(theirs["changes"]), 2 * 500 - 7)
        self.assertEqual(ours["changes"], theirs["changes"])

    def run_job(self, home: Path, enabled: str) -> "dict[str, str]":
        result = subprocess.run(
            [sys.executable, "-c", _JOB, enabled],
            cwd=home,
            env={**os.environ, "FLINK_HOME": str(home)},
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return dict(json.loads(result.stdout.splitlines()[-1]))
