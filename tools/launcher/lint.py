"""Formatters and linters, at fixed versions: another version would disagree about the same code."""

import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from launcher import debian, maven, pypi, tidy, toolchain
from launcher.freshness import exclusive
from launcher.layout import BUILD, JAVA, NATIVE, ROOT, files_under
from launcher.process import LauncherError, announce, output_of, run_visibly

_PYTHON_SOURCES = ("millrace", "tools")


def apply_formatters(languages: Sequence[str]) -> None:
    if "cpp" in languages:
        output_of([_clang_format_14(), "-i", *_cpp_sources()])
    if "java" in languages:
        _spotless("apply")
    if "python" in languages:
        output_of([_ruff(), "check", "--select=I", "--fix", *_PYTHON_SOURCES])
        output_of([_ruff(), "format", *_PYTHON_SOURCES])


def check(linters: Sequence[str]) -> None:
    """Runs them all, so that one run shows every finding."""
    failed = []
    for name in linters:
        announce(f"Checking with {name}")
        try:
            LINTERS[name]()
        except LauncherError as error:
            announce(str(error))
            failed.append(name)
    if failed:
        raise LauncherError(f"Failed: {', '.join(failed)}. ./millrace format mends layout.")


def _clang_format() -> None:
    run_visibly([_clang_format_14(), "--dry-run", "--Werror", *_cpp_sources()])


def _spotless(goal: str) -> None:
    suites = [folder.parent for folder in sorted(ROOT.glob("tests/upstream/*/src"))]
    for folder in (JAVA, *suites):
        output_of(maven.command("--quiet", f"spotless:{goal}", pom=folder / "pom.xml"))


def _javac() -> None:
    """Compiles against Java 11's API, and then with warnings as errors: see java/pom.xml."""
    product = ["--projects", ",".join(maven.PRODUCT_MODULES)]
    java_11 = [*product, "-Dmaven.compiler.release=11", "-Dmaven.compiler.failOnWarning=false"]
    with exclusive(BUILD):
        # The tests depend on the jar, and are compiled when they run.
        for options in (java_11, ["--projects", "!:millrace-tests"]):
            # Maven does not compile again for a change of options alone.
            for module in (*maven.PRODUCT_MODULES, "broker", "cli", "lab"):
                shutil.rmtree(JAVA / module / "target", ignore_errors=True)
            output_of(maven.command("--quiet", *options, "compile"))


def _shellcheck() -> None:
    packages = toolchain.Packages("shellcheck", "ShellCheck")
    scripts = [ROOT / ".ci/run", ROOT / "tests/upstream/loopback/bin/java"]
    scripts += files_under(ROOT / "tools", "*.sh")
    run_visibly([toolchain.system_program("shellcheck", packages), *scripts])


def _check_with_ruff() -> None:
    output_of([_ruff(), "check", *_PYTHON_SOURCES])
    output_of([_ruff(), "format", "--diff", *_PYTHON_SOURCES])


def _ruff() -> Path:
    return pypi.program("ruff", "0.14.0")


def _clang_format_14() -> Path:
    versioned = "clang-format-14"
    found = shutil.which(versioned) or (debian.install([versioned]) and shutil.which(versioned))
    return Path(found) if found else pypi.program("clang-format", "14.0.6")


def _cpp_sources() -> list[Path]:
    sources = [*files_under(NATIVE, "*.h"), *files_under(NATIVE, "*.cc")]
    return [file.relative_to(ROOT) for file in sources]


LINTERS: dict[str, Callable[[], object]] = {
    "clang-format": _clang_format,
    "spotless": lambda: _spotless("check"),
    "javac": _javac,
    "shellcheck": _shellcheck,
    "ruff": _check_with_ruff,
    "mypy": lambda: output_of([pypi.program("mypy", "1.18.2"), *_PYTHON_SOURCES]),
    # From version 22 on, its checks skip system headers, which halves their time.
    "clang-tidy": lambda: tidy.check(pypi.program("clang-tidy", "22.1.8")),
}
