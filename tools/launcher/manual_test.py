"""The manual's commands, links and chart agree with the project."""

import re
import shlex
import unittest
from pathlib import Path

from launcher import chart, main
from launcher.layout import ROOT, files_under

_PAGES = [ROOT / "README.md", *files_under(ROOT / "docs", "*.md")]
# In a block, or in running text. One with a placeholder in capitals names no arguments.
_COMMAND = re.compile(r"(?m)(?:^ *|`)\./millrace ([^`\n]+)")
_PLACEHOLDER = re.compile(r"(?<![\w$'\"=|/-])[A-Z_]{3,}\b|\[|\.\.\.")


class ManualTest(unittest.TestCase):
    def test_every_command_is_accepted(self) -> None:
        commands = [
            (page.name, command)
            for page in _PAGES
            for command in _COMMAND.findall(page.read_text("utf-8").replace("\\\n", " "))
            if " " in command and not _PLACEHOLDER.search(command.partition("#")[0])
        ]
        self.assertGreater(len(commands), 50)
        for page, command in commands:
            with self.subTest(page=page, command=command):
                words = shlex.split(command, comments=True)
                main.parser().parse_args(words)
                for word in words:
                    if word.startswith("examples"):
                        self.assertTrue((ROOT / word).exists(), word)

    def test_every_link_has_its_target(self) -> None:
        for page in _PAGES:
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose_of(page)):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = page.parent / path if path else page
                    self.assertTrue(target.exists())
                    if anchor:
                        self.assertIn(anchor, anchors_of(target))

    def test_the_chart_is_current(self) -> None:
        self.assertEqual(chart.CHART.read_text("utf-8"), chart.draw())
        self.assertEqual(chart.draw().count('stroke-width="22"'), 23)


def prose_of(page: Path) -> str:
    return re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))


def anchors_of(page: Path) -> list[str]:
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text("utf-8"))
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
