"""Runs Flink jobs on an engine that is built with sanitizers, inside the tests' own JVM."""

import os
import re
import shutil
from pathlib import Path

from launcher import junit, native, toolchain
from launcher.layout import BUILD
from launcher.process import LauncherError, announce, output_of

_REPORTS = BUILD / "sanitizers"
# The JVM handles these signals as part of its normal work.
_BESIDE_A_JVM = "handle_segv=0:handle_sigbus=0:handle_sigfpe=0"
_JNI_WARNING = re.compile(r"(?im)^WARNING.*\n\tat millrace\..*")
_THREADED_TESTS = (
    "RecoveryTest,CheckpointFailureTest,IncrementalCheckpointTest,MemoryBudgetTest,"
    "FileRecoveryTest,ReadingLifeTest,ParquetSourceTest,PaimonSourceTest,IcebergSourceTest"
)


def check_addresses() -> None:
    """The SQL cases under ASan, UBSan and the JVM's checks of JNI."""
    log = _REPORTS / "jvm.log"
    checked = "-Xcheck:jni -XX:+UnlockDiagnosticVMOptions -XX:-DisplayVMOutput -XX:+LogVMOutput"
    # The JVM frees little at its exit. The soak test looks for leaks.
    settings = {"ASAN_OPTIONS": "detect_leaks=0", "UBSAN_OPTIONS": "print_stacktrace=1"}
    _run("sanitize", "asan", "SqlCasesTest", settings, f"{checked} '-XX:LogFile={log}'")
    if warnings := set(_JNI_WARNING.findall(log.read_text(errors="replace"))):
        raise LauncherError("\n".join(["The JVM objects to our use of JNI:", *sorted(warnings)]))


def check_threads() -> None:
    """The tests in which threads share native memory, under TSan."""
    options = "ignore_noninstrumented_modules=1:report_signal_unsafe=0"
    _run("threads", "tsan", _THREADED_TESTS, {"TSAN_OPTIONS": options}, "")


def _run(preset: str, runtime: str, tests: str, settings: dict[str, str], jvm: str) -> None:
    shutil.rmtree(_REPORTS, ignore_errors=True)
    _REPORTS.mkdir(parents=True)
    for name, value in settings.items():
        os.environ[name] = f"{value}:{_BESIDE_A_JVM}:log_path='{_REPORTS / 'finding'}'"
    # A sanitizer must load first, and looks for C++'s exceptions when it does.
    preload = ":".join(str(_library(name)) for name in (runtime, "stdc++"))
    options = [*junit.only(tests), f"-Dtests.preload={preload}", f"-Dtests.options=-Xss8m {jvm}"]
    try:
        junit.run(preset, *options, product=BUILD / f"millrace-{preset}.jar")
    finally:
        findings = sorted(_REPORTS.glob("finding.*"))
        for file in findings:
            announce(f"{file}:\n{_with_names(file.read_text(errors='replace'), preset)}")
    if findings:
        raise LauncherError("The sanitizers have findings.")


def _with_names(report: str, preset: str) -> str:
    """The jar's libraries are deleted once they are loaded, so a report has only their offsets."""

    def name(frame: "re.Match[str]") -> str:
        library = native.build_folder(preset) / frame[1]
        return output_of(["addr2line", "-Cfsp", "-e", library, frame[2]]).strip()

    return re.sub(r"\(\S*/(libmillrace\w*\.so)\+(0x\w+)\)", name, report)


def _library(name: str) -> Path:
    return Path(output_of([*toolchain.compiler(), f"-print-file-name=lib{name}.so"]).strip())
