import unittest

from launcher import planted
from launcher.layout import NATIVE
from launcher.process import LauncherError


class PlantedTest(unittest.TestCase):
    def test_each_bug_still_has_its_place(self) -> None:
        for number, bug in enumerate(planted.BUGS):
            source = (NATIVE / bug.file).read_text(encoding="utf-8")
            self.assertIn(f'"MILLRACE_PLANTED")) == {number}', planted.with_bug(source, number))

    def test_a_lost_place_is_named(self) -> None:
        with self.assertRaisesRegex(LauncherError, "regular_join.cc no longer has"):
            planted.with_bug("", 0)
