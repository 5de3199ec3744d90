"""Starts the Java programs, which embed Flink. They take over the launcher's process."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from launcher import flink, jar, kafka, toolchain
from launcher.freshness import exclusive
from launcher.layout import BUILD, CACHE, CLI_JAR, JAR, JAVA, KAFKA_HOME
from launcher.process import LauncherError

_QUERIES = JAVA / "cli/src/main/resources/millrace/cli/bench/queries"
_OPERATORS = _QUERIES.with_name("operators")
_OUTPUT_OPTIONS = ("-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8", "-Dlog4j2.level=OFF")
_SUITE_OPTIONS = (
    "table.exec.mini-batch.enabled=true",
    "table.exec.mini-batch.allow-latency=2s",
    "table.exec.mini-batch.size=50000",
    "table.optimizer.distinct-agg.split.enabled=true",
)


def run_script(arguments: argparse.Namespace) -> NoReturn:
    script: Path = arguments.script
    if not script.exists():
        raise LauncherError(f"{script}: no such file.")
    if script.is_dir():
        raise LauncherError(f"{script} is a folder, not a SQL script.")
    if not os.access(script, os.R_OK):
        raise LauncherError(f"{script}: no permission to read it.")
    _build(arguments.preset)
    script = script.absolute()
    if script.is_file() and script.parts[1] not in ("dev", "proc"):
        os.chdir(script.parent)
    _become_jvm([JAR], "millrace.cli.Run", [str(script), *arguments.options])


def run_benchmark(arguments: argparse.Namespace) -> NoReturn:
    if arguments.engine == "stock":
        _build_host()
    else:
        _build("release")
    if arguments.kafka:
        with exclusive(BUILD):
            kafka.provide()
    on_disk = arguments.suite or (arguments.large_state and not arguments.in_memory)
    backend = arguments.backend or ("rocksdb" if on_disk else "hashmap")
    options = [
        f"state.backend.type={backend}",
        f"execution.checkpointing.incremental={backend == 'rocksdb'}",
        *(_SUITE_OPTIONS if arguments.suite else []),
        *arguments.options,
    ]
    inputs = ["rows"] if arguments.operators else ["json", "rows"]
    settings = [
        f"jar={JAR}",
        f"data={CACHE / 'nexmark'}",
        f"events={arguments.events}",
        f"check-events={min(arguments.check_events, arguments.events)}",
        *(f"query={query}" for query in arguments.queries),
        *(f"input={name}" for name in ([arguments.input] if arguments.input else inputs)),
        *(f"operator={name}" for name in arguments.operators or []),
        *(
            f"engine={e}"
            for e in ([arguments.engine] if arguments.engine else ["stock", "millrace"])
        ),
        *(f"jvm-option={option}" for option in arguments.jvm_options),
        *(f"option={option}" for option in options),
        *(f"large-state={workload}" for workload in arguments.large_state or []),
        f"in-memory={arguments.in_memory}",
        f"memory-mb={arguments.memory_mb}",
        f"state-ratio={arguments.state_ratio}",
        *(f"kafka={part}" for part in arguments.kafka or []),
        *(f"format={name}" for name in arguments.formats),
        *(f"kafka-property={setting}" for setting in arguments.kafka_properties),
        f"broker={KAFKA_HOME / 'broker'}",
        f"seconds={arguments.seconds}",
        f"fresh-jvms={arguments.fresh_jvms}",
    ]
    connectors = kafka.class_path() if arguments.kafka else []
    _become_jvm([], "millrace.cli.bench.Bench", settings, connectors)


def run_export(arguments: argparse.Namespace) -> NoReturn:
    checkpoint: str = arguments.checkpoint
    if ":/" not in checkpoint and not Path(checkpoint).exists():
        raise LauncherError(f"{checkpoint}: no such file or folder.")
    _build(arguments.preset)
    _become_jvm([JAR], "millrace.Export", [checkpoint, arguments.directory])


def benchmark_queries() -> list[str]:
    return sorted((file.stem for file in _QUERIES.glob("q*.sql")), key=lambda name: int(name[1:]))


def benchmark_operators() -> list[str]:
    return sorted(file.stem for file in _OPERATORS.glob("*.sql"))


def _build(preset: str) -> None:
    with exclusive(BUILD):
        jar.build_product(preset)
    _build_host()


def _build_host() -> None:
    with exclusive(BUILD):
        jar.build_cli()
        flink.provide()


def _become_jvm(
    jars: Sequence[Path], main_class: str, arguments: Sequence[str], after: Sequence[Path] = ()
) -> NoReturn:
    """Flink's own jars go between `jars` and `after`."""
    java = str(toolchain.java())
    class_path = os.pathsep.join(map(str, [CLI_JAR, *jars, *flink.class_path(), *after]))
    if os.environ.get("LC_ALL") in ("C", "POSIX"):
        os.environ["LC_ALL"] = "C.UTF-8"  # Or the JVM cannot open a file with a non-ASCII name.
    options = [*flink.jvm_options(), *_OUTPUT_OPTIONS]
    os.execv(java, [java, *options, "-cp", class_path, main_class, *arguments])
