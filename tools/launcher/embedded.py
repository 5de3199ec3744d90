"""Starts the Java programs, which embed Flink. They take over the launcher's process."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn, Optional

from launcher import flink, installation, jar, toolchain
from launcher.freshness import exclusive
from launcher.layout import BUILD, CLI_JAR, IS_CHECKOUT

_OUTPUT_OPTIONS = ("-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-Dlog4j2.level=OFF")


@dataclass(frozen=True)
class Host:
    """A stock Flink, and the jars that go after its own."""

    home: Path
    extra: Sequence[Path]

    @staticmethod
    def at(home: Optional[Path] = None, extra: Sequence[Path] = ()) -> "Host":
        return Host(home or flink.default_home(), extra)

    def become(self, jars: Sequence[Path], main_class: str, arguments: Sequence[str]) -> NoReturn:
        """`jars` go before Flink's. Any other copy of Millrace's jar is left out."""
        java = str(toolchain.java() if IS_CHECKOUT else toolchain.java_runtime(at_least=17))
        given = [*flink.class_path(self.home), *self.extra]
        stock = [file for file in given if not installation.is_ours(file)]
        class_path = os.pathsep.join(map(str, [CLI_JAR, *jars, *stock]))
        if os.environ.get("LC_ALL") in ("C", "POSIX"):
            os.environ["LC_ALL"] = "C.UTF-8"  # Or the JVM cannot open a file with a non-ASCII name.
        options = [*flink.jvm_options(self.home), *_OUTPUT_OPTIONS]
        os.execv(java, [java, *options, "-cp", class_path, main_class, *arguments])


def build(preset: str) -> None:
    jar.provide_product(preset)
    build_host()


def build_host() -> None:
    if IS_CHECKOUT:
        with exclusive(BUILD):
            jar.build_cli()
