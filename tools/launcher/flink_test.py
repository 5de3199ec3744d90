import tempfile
import unittest
from pathlib import Path

from launcher import flink


class SettingsTest(unittest.TestCase):
    def test_only_flink_1_reads_the_older_file(self) -> None:
        for release, expected in (("1.20.5", "older"), ("2.2.1", "newer")):
            with tempfile.TemporaryDirectory() as name:
                home = Path(name)
                (home / "conf").mkdir()
                (home / "lib").mkdir()
                (home / f"lib/flink-dist-{release}.jar").touch()
                (home / "conf/config.yaml").write_text("# a comment\nnewer")
                self.assertEqual(flink.settings(home), "newer")
                (home / "conf/flink-conf.yaml").write_text("older")
                self.assertEqual(flink.settings(home), expected)
