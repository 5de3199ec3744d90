"""Runs clang-tidy over the C++, skipping files that passed before as they are.

Tests get every check but the path-sensitive analyzer, which GoogleTest's macros make slow.
"""

import hashlib
import json
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from launcher import native
from launcher.freshness import exclusive
from launcher.layout import BUILD, CACHE, NATIVE, ROOT, files_under
from launcher.process import PROCESSORS, LauncherError, attempt, output_of

_PASSED = CACHE / "clang-tidy"
_PRESET = "dev"


def check(clang_tidy: Path) -> None:
    with exclusive(BUILD):
        native.configure(_PRESET, with_tests=True, force=True)
    folder = native.build_folder(_PRESET)
    database = json.loads((folder / "compile_commands.json").read_text())
    flags = {Path(unit["file"]): unit["command"].replace(str(ROOT), "") for unit in database}
    setup = output_of([clang_tidy, "--version"]).splitlines()[0]
    setup += (ROOT / ".clang-tidy").read_text()
    _PASSED.mkdir(parents=True, exist_ok=True)

    def passes(source: Path) -> bool:
        key = hashlib.sha256((setup + flags[source]).encode())
        for file in sorted(included_files(source, NATIVE)):
            key.update(file.read_bytes())
        marker = _PASSED / key.hexdigest()
        if marker.exists():
            return True
        checks = ["--checks=-clang-analyzer-*"] if _is_test_code(source) else []
        result = attempt([clang_tidy, "--quiet", *checks, "-p", folder, source])
        print(f"  {source.relative_to(ROOT)}", file=sys.stderr)
        if result.returncode == 0:
            marker.touch()
        else:
            print(result.stdout, file=sys.stderr)
        return result.returncode == 0

    sources = list(files_under(NATIVE, "*.cc"))
    with ThreadPoolExecutor(PROCESSORS) as pool:
        failures = list(pool.map(passes, sources)).count(False)
    if failures:
        raise LauncherError(f"clang-tidy has findings in {failures} of {len(sources)} files.")


def included_files(source: Path, include_root: Path) -> set[Path]:
    """`source` and the project's headers that it reaches."""
    reached = set()
    pending = [source]
    while pending:
        file = pending.pop()
        if file not in reached and file.is_file():
            reached.add(file)
            for name in re.findall(r'#\s*include\s+"(.+?)"', file.read_text(encoding="utf-8")):
                pending += [include_root / name, file.parent / name]
    return reached


def _is_test_code(file: Path) -> bool:
    return file.name.endswith("_test.cc") or "testing" in file.relative_to(NATIVE).parts
