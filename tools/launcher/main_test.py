import argparse
import contextlib
import io
import unittest

from launcher import bench, flags, main


class CommandLineTest(unittest.TestCase):
    def refusal(self, *argv: str) -> str:
        """The message of a command line that must fail before it builds anything."""
        with contextlib.redirect_stderr(io.StringIO()) as err:
            try:
                status: object = main.main(argv)
            except SystemExit as end:
                status = end.code
        self.assertIn(status, (1, 2))
        return err.getvalue()

    def test_a_script_must_be_a_file(self) -> None:
        self.assertEqual(self.refusal("run", "a b.sql"), "millrace: a b.sql: no such file.\n")
        self.assertEqual(self.refusal("run", "/"), "millrace: / is a folder, not a SQL script.\n")

    def test_mistakes_are_named(self) -> None:
        self.assertIn("'a' is not of the form key=value", self.refusal("run", "-Da", "x.sql"))
        self.assertIn("'q6' is not among q0, q1", self.refusal("bench", "--queries=q6"))
        self.assertIn("'join' is not among", self.refusal("bench", "--large-state=join"))
        self.assertIn("'0' is not a number from 1", self.refusal("bench", "--state-ratio=0"))
        self.assertIn("'(' is no regular expression", self.refusal("bench", "--functions=("))
        self.assertIn("not allowed with", self.refusal("bench", "--functions", "--operators"))
        self.assertIn("'cpy' is not among", self.refusal("bench", "--kafka=cpy"))
        self.assertIn("'orc' is not among", self.refusal("bench", "--kafka", "--formats=orc"))
        self.assertIn("'merge' is not among", self.refusal("bench", "--lake=merge"))
        self.assertIn("'hudi' is not among", self.refusal("bench", "--lake", "--systems=hudi"))
        self.assertIn("not allowed with", self.refusal("bench", "--lake", "--kafka"))
        self.assertIn("only for Nexmark", self.refusal("bench", "--lake", "--task-managers=2"))
        self.assertIn("not of the form", self.refusal("bench", "--kafka-property=linger.ms"))
        self.assertIn("invalid choice: 'txt'", self.refusal("fuzz", "--family=txt"))
        self.assertIn("'*' is no regular expression", self.refusal("fuzz", "--only=*"))
        self.assertIn("not allowed with", self.refusal("fuzz", "--seconds=5", "--minutes=1"))
        self.assertIn("not allowed with", self.refusal("fuzz", "--decoders", "--family=text"))
        self.assertIn("'jav' is not one of", self.refusal("test", "jav"))

    def test_queries_are_names_and_ranges(self) -> None:
        self.assertEqual(bench.parse_queries("q9, 4-q7,q5"), ["q9", "q4", "q5", "q7"])
        self.assertEqual(len(bench.parse_queries("all")), 23)
        self.assertEqual(bench.parse_queries("floor,q0"), ["floor", "q0"])
        for text in ("", "q5-q4", "q1-", "q1-q2-q3"):
            self.assertRaises(argparse.ArgumentTypeError, bench.parse_queries, text)

    def test_counts_take_suffixes(self) -> None:
        counts = [flags.parse_count(text) for text in ("7", "1_500", "20k", "5M")]
        self.assertEqual(counts, [7, 1500, 20_000, 5_000_000])
        for text in ("0", "-1", "1.5M", "2G", "1001M"):
            self.assertRaises(argparse.ArgumentTypeError, flags.parse_count, text)
