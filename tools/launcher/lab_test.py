import contextlib
import io
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path
from unittest import mock

from launcher import lab, main


class FuzzTest(unittest.TestCase):
    def launch(self, status: int, *argv: str) -> tuple[object, dict[str, str], str]:
        """With a JVM that ends so. Gives the exit status, the JVM's settings and the messages."""
        settings: dict[str, str] = {}

        def run(
            _options: Sequence[str], _main_class: str, words: Sequence[str], _release: str = ""
        ) -> int:
            settings.update(word.partition("=")[::2] for word in words)
            Path(settings["current"]).write_text("SELECT f(c1) FROM t;\n")
            return status

        with contextlib.ExitStack() as stack:
            work = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            stack.enter_context(
                mock.patch.multiple(
                    lab, _WORK=work, _run=run, _build=mock.DEFAULT, _archive_options=list
                )
            )
            err = stack.enter_context(contextlib.redirect_stderr(io.StringIO()))
            try:
                result: object = main.main(["fuzz", *argv])
            except SystemExit as end:
                result = end.code
            self.assertEqual(list(work.iterdir()), [])
        return result, settings, err.getvalue()

    def test_flags_reach_the_fuzzer(self) -> None:
        status, settings, _ = self.launch(0, "--minutes=2", "--seed=0", "--only==|<")
        self.assertEqual(status, 0)
        self.assertEqual(
            [settings[key] for key in ("seconds", "seed", "only")], ["120", "0", "=|<"]
        )

    def test_a_difference_fails_the_command(self) -> None:
        status, _, err = self.launch(2)
        self.assertEqual((status, err), (1, ""))

    def test_a_crash_shows_its_query(self) -> None:
        status, _, err = self.launch(1)
        self.assertEqual(status, 1)
        self.assertIn("status 1 amid this query:\nSELECT f(c1) FROM t;", err)
