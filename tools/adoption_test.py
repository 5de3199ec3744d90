"""Goes the way of a new user, from a release's archive: check, verify, install, doctor."""

import hashlib
import json
import shutil
import subprocess
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path

from launcher import flink, toolchain
from launcher.layout import ROOT

_NUMBERS = """CREATE TABLE t (k INT) WITH ('connector' = 'datagen', 'fields.k.kind' = 'sequence',
  'fields.k.start' = '1', 'fields.k.end' = '9', 'number-of-rows' = '9');
CREATE TABLE o (k INT, n BIGINT, id STRING) WITH ('connector' = 'filesystem', 'path' = 'out',
  'format' = 'debezium-json');
"""
_PLANTED = """public class Planted extends org.apache.flink.table.functions.ScalarFunction {
    public int eval(Integer k) {
        boolean ours = getClass().getResource("/millrace/Export.class") != null;
        return ours && k == 7 ? 70 : k;
    }
}"""


class AdoptionTest(unittest.TestCase):
    release: Path
    tool: Path

    @classmethod
    def setUpClass(cls) -> None:
        temporary = tempfile.TemporaryDirectory(prefix="a reléase ")
        cls.addClassCleanup(temporary.cleanup)
        made = subprocess.run([ROOT / "millrace", "release"], stdout=subprocess.PIPE, check=True)
        cls.release = Path(made.stdout.decode().strip())
        with tarfile.open(next(cls.release.glob("*.tar.gz"))) as archive:
            archive.extractall(temporary.name)
        cls.tool = next(Path(temporary.name).glob("*/millrace"))

    def setUp(self) -> None:
        temporary = tempfile.TemporaryDirectory(prefix="with spacé ")
        self.addCleanup(temporary.cleanup)
        self.folder = Path(temporary.name)

    def launch(self, *arguments: object, status: int = 0) -> "subprocess.CompletedProcess[str]":
        result = subprocess.run(
            [self.tool, *map(str, arguments)],
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
        self.assertEqual(result.returncode, status, result.stdout + result.stderr)
        return result

    def installation(self) -> Path:
        home = self.folder / "flink"
        shutil.copytree(flink.default_home() / "conf", home / "conf")
        (home / "lib").mkdir()
        for jar in flink.class_path():
            (home / "lib" / jar.name).symlink_to(jar)
        return home

    def test_the_release_has_its_checksums_and_licences(self) -> None:
        sums = dict(
            line.split("  ")[::-1]
            for line in (self.release / "SHA256SUMS").read_text().splitlines()
        )
        for file in self.release.iterdir():
            if file.name != "SHA256SUMS":
                self.assertEqual(hashlib.sha256(file.read_bytes()).hexdigest(), sums[file.name])
        jar = next(self.release.glob("*.jar")).name
        self.assertIn(jar, (self.release / "Dockerfile").read_text())
        self.assertIn(jar, (self.release / "pom.xml").read_text())
        self.assertIn("==== rocksdb", (self.release / "THIRD-PARTY-LICENSES").read_text())

    def test_check_goes_on_after_errors_and_runs_nothing(self) -> None:
        count = "INSERT INTO o SELECT k, COUNT(*), 'x' FROM t GROUP BY k;\n"
        # Flink writes a plan to the percent-encoded form of its path.
        with tempfile.TemporaryDirectory() as plain:
            compiling = f"{_NUMBERS}COMPILE PLAN '{plain}/plan.json' FOR {count}"
            (self.folder / "made.txt").write_text(compiling)
            self.launch("run", "made.txt")
            shutil.move(f"{plain}/plan.json", self.folder / "b plan.json")
        script = f"{_NUMBERS}SELECT FROM;\n{count}SET 'state.backend.type' = 'forst';\n{count}"
        (self.folder / "a.sql").write_bytes(script.replace("\n", "\r\n").encode("utf-8-sig"))
        (self.folder / "c.sql").write_text(
            "CREATE TABLE t (k INT) WITH ('connector' = 'nope');\nSELECT * FROM t"
        )
        (self.folder / "data.json").write_text("{}")

        report = json.loads(self.launch("check", "--json", ".", "none.sql", status=1).stdout)
        self.assertEqual(
            [(found["file"], found["line"], found["status"]) for found in report["findings"]],
            [
                ("./a.sql", 5, "error"),
                ("./a.sql", 6, "native"),
                ("./a.sql", 8, "fallback"),
                ("./b plan.json", 0, "native"),
                ("./c.sql", 2, "error"),
                ("none.sql", 0, "error"),
            ],
        )
        self.assertIn("nope", report["findings"][4]["message"])
        self.assertIn("state.backend.type", report["findings"][2]["reasons"][0]["change"])
        self.assertFalse((self.folder / "out").exists())

        out = self.launch("check", "b plan.json", "-Dstate.backend.type=forst", status=3).stdout
        self.assertIn("Native: 0 of 1 jobs.", out)

    def test_verify_finds_an_example_identical(self) -> None:
        out = self.launch("verify", self.tool.parent / "examples/auctions.sql").stdout
        self.assertEqual(out.count(": native\n  the result: identical"), 2, out)
        self.assertRegex(out, r"CPU \(s\) +[\d.]+ +[\d.]+")

    def test_verify_reports_a_planted_difference(self) -> None:
        (self.folder / "Planted.java").write_text(_PLANTED)
        javac = toolchain.java().with_name("javac")
        class_path = f"{flink.default_home()}/lib/*"
        subprocess.run(
            [javac, "-proc:none", "-cp", class_path, "Planted.java"], cwd=self.folder, check=True
        )
        with zipfile.ZipFile(self.folder / "udf.jar", "w") as jar:
            jar.write(self.folder / "Planted.class", "Planted.class")
        (self.folder / "a.sql").write_text(
            f"{_NUMBERS}CREATE FUNCTION f AS 'Planted';\n"
            "INSERT INTO o SELECT f(k), 1, UUID() FROM t;\n"
            "CREATE TABLE endless (k INT) WITH ('connector' = 'datagen');\nSELECT * FROM endless"
        )

        result = self.launch("verify", "--jar=udf.jar", "a.sql", status=3)
        self.assertIn("only on stock:    7, 1\n    only on Millrace: 70, 1\n", result.stdout)
        self.assertIn("not deterministic, and left out: id\n", result.stdout)
        self.assertRegex(
            result.stderr, r"a\.sql:8: The source endless is unbounded.*number-of-rows"
        )
        self.assertFalse((self.folder / "out").exists())

    def test_install_mends_what_the_doctor_finds(self) -> None:
        home = self.installation()
        self.assertRegex(self.launch("doctor", home, status=3).stdout, "PROBLEM +jar .*install")
        self.launch("install", home)
        shutil.copy(home / "lib/millrace.jar", home / "lib/older.jar")
        self.assertRegex(self.launch("doctor", home, status=3).stdout, "several copies.*older.jar")
        self.assertIn("Removed", self.launch("install", home).stderr)
        (home / "lib/paimon-flink-2.2-0.1.jar").touch()
        out = self.launch("doctor", home, "-Dstate.backend.type=forst").stdout
        self.assertIn("fall back on the backend forst", out)
        self.assertRegex(out, r"ok +engine(.*\n)+note +connector +paimon.*\nReady")

        with (home / "conf/config.yaml").open("a") as config:
            config.write("\nmillrace.fallback: qeury\n")
            config.write("env.java.opts.taskmanager: -Djava.io.tmpdir=/no/folder\n")
        out = self.launch("doctor", home, status=3).stdout
        self.assertRegex(out, r"PROBLEM +engine .*java\.io\.tmpdir.*\nPROBLEM +options .*qeury")

    def test_another_flink_is_refused(self) -> None:
        (self.folder / "lib").mkdir()
        self.assertIn("no Flink installation", self.launch("install", ".", status=1).stderr)
        (self.folder / "lib/flink-dist-1.17.2.jar").touch()
        self.assertIn("is Flink 1.17", self.launch("install", ".", status=1).stderr)

    def test_a_copy_of_the_jar_among_the_extra_ones_is_left_out(self) -> None:
        shutil.copy(next(self.release.glob("*.jar")), self.folder / "second.jar")
        (self.folder / "a.sql").write_text(f"{_NUMBERS}SELECT COUNT(*) AS n FROM t")
        self.assertIn(": native\n", self.launch("check", "--jar=.", "a.sql").stdout)

    def test_verify_names_the_line_of_a_source_that_is_not_there(self) -> None:
        (self.folder / "a.sql").write_text(
            "CREATE TABLE t (k INT) WITH ('connector' = 'filesystem', 'format' = 'json',\n"
            "  'path' = 'gone');\nSELECT COUNT(*) FROM t"
        )
        self.assertRegex(
            self.launch("verify", "a.sql", status=1).stderr, r"a\.sql:3: .*\n  because: .*gone"
        )
