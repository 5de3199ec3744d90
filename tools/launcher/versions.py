"""Runs the SQL cases and a real cluster on the other releases of Flink and of Java."""

import shutil
from functools import partial
from pathlib import Path
from typing import NamedTuple, Optional

from launcher import conda, downloads, flink, junit, maven, toolchain
from launcher.layout import BUILD, CACHE, JAR, ROOT
from launcher.process import announce, output_of, run_visibly

_TESTS = (
    "SqlCasesTest,LinkageTest,OtherLinesTest,UpsertMaterializerTest,LookupJoinTest,ExportTest,"
    "IncrementalCheckpointTest,JsonTest,CsvTest,CdcJsonTest,StandaloneClusterTest#applicationMode"
)
# These need an interface of 2.x, its format of checkpoints, or operators' names in that.
_NOT_FOR_1_20 = (
    "LookupJoinTest",
    "ExportTest#aFolderWithContentIsLeftAlone+theStateOfStockOperatorsIsCopied+aDamaged*",
)
_DOWNGRADER = "xyz.wagyourtail.jvmdowngrader:jvmdowngrader:1.3.3:jar:all"
_TEST_CLASSES = ROOT / "tests/target/test-classes"
_TESTS_JAVA = 17
_EXAMPLE = ROOT / "examples/auctions.sql"


class Platform(NamedTuple):
    flink: str
    java: Optional[int]  # None for the one that builds.
    options: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()


PLATFORMS = (
    Platform("1.20.5", 11, ("-Dkafka.connector.version=3.4.0-1.20",), _NOT_FOR_1_20),
    Platform("2.2.0", None),
    Platform("2.3.0", 21),
)


def run(preset: str, release: Optional[str]) -> None:
    junit.run(preset, "--projects=:millrace-tests", "-DskipTests")
    for platform in PLATFORMS:
        if release in (None, platform.flink):
            _run_on(platform, preset)


def _run_on(platform: Platform, preset: str) -> None:
    announce(f"Testing on Flink {platform.flink} and Java {platform.java or _TESTS_JAVA}")
    options = [*junit.on_flink(platform.flink), *junit.WITHOUT_FLINKS_ASSERTIONS, *platform.options]
    # The lake connectors are those for Flink 2.2 and Java 17.
    options.append(f"-Dlake.home={BUILD / 'no-lake'}")
    if platform.java:
        options.append(f"-Djvm={_jdk(platform.java) / 'bin/java'}")
    if platform.java and platform.java < _TESTS_JAVA:
        options.append(f"-Dtests.classes={_downgraded_tests(platform.java)}")
    tests = ",!".join([_TESTS, *platform.left_out])
    run_visibly(junit.command(JAR, *junit.only(tests), *options))
    for command in ("check", "verify"):
        home = flink.cached_home(platform.flink)
        run_visibly([ROOT / "millrace", command, f"--preset={preset}", f"--flink={home}", _EXAMPLE])


def _jdk(release: int) -> Path:
    def install(prefix: Path) -> None:
        conda.install(f"openjdk={release}", prefix)

    return downloads.cached(CACHE / "jdk" / str(release), f"JDK {release}", install) / "lib/jvm"


def _downgraded_tests(release: int) -> Path:
    """Millrace's jar is for Java 11 already, but the tests use later syntax and methods."""
    download = partial(maven.copy_artifact, _DOWNGRADER)
    tools = downloads.cached(CACHE / "jdk" / _DOWNGRADER.split(":")[2], "JvmDowngrader", download)
    target = BUILD / f"tests-for-java-{release}"
    shutil.rmtree(target, ignore_errors=True)
    tool = [toolchain.java(), "-jar", next(tools.glob("*.jar")), "-q", "-c", str(44 + release)]
    downgrade = ["downgrade", "-t", str(_TEST_CLASSES), "-"]
    output_of(
        [*map(str, tool), *downgrade, "shade", "-p", "downgraded/", "-t", "-", target], cwd=BUILD
    )
    return target
