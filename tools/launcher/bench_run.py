"""Turns the benchmark's checked flags into the settings of its Java program, and starts that."""

import argparse
from pathlib import Path
from typing import NoReturn

from launcher import embedded, kafka, lake
from launcher.freshness import exclusive
from launcher.layout import BUILD, CACHE, JAR, KAFKA_HOME, LAKE_HOME

INPUTS = ("json", "parquet", "rows")
_SUITE_OPTIONS = (
    "table.exec.mini-batch.enabled=true",
    "table.exec.mini-batch.allow-latency=2s",
    "table.exec.mini-batch.size=50000",
    "table.optimizer.distinct-agg.split.enabled=true",
)


def run(arguments: argparse.Namespace) -> NoReturn:
    if arguments.engine == "stock":
        embedded.build_host()
    else:
        embedded.build("release")
    host = embedded.Host.at(extra=_jars(arguments))
    host.become([], "millrace.cli.bench.Bench", _settings(arguments))


def _jars(arguments: argparse.Namespace) -> list[Path]:
    with exclusive(BUILD):
        if arguments.kafka:
            kafka.provide()
            return kafka.class_path()
        if arguments.lake or ("parquet" in _inputs(arguments) and not arguments.large_state):
            lake.provide()
            return lake.class_path()
    return []


def _inputs(arguments: argparse.Namespace) -> list[str]:
    if arguments.input:
        return [arguments.input]
    if arguments.held_out:
        return ["json"]
    return ["rows"] if arguments.operators else list(INPUTS)


def _settings(arguments: argparse.Namespace) -> list[str]:
    on_disk = arguments.suite or (arguments.large_state and not arguments.in_memory)
    backend = arguments.backend or ("rocksdb" if on_disk else "hashmap")
    options = [
        f"state.backend.type={backend}",
        f"execution.checkpointing.incremental={backend == 'rocksdb'}",
        *(_SUITE_OPTIONS if arguments.suite else []),
        *arguments.options,
    ]
    events = arguments.events or (10_000_000 if arguments.lake else 2_000_000)
    return [
        f"jar={JAR}",
        f"data={CACHE / 'nexmark'}",
        f"events={events}",
        f"check-events={min(arguments.check_events, events)}",
        *(f"query={query}" for query in arguments.queries),
        *(f"input={name}" for name in _inputs(arguments)),
        *(f"operator={name}" for name in arguments.operators or []),
        *(f"held-out={name}" for name in arguments.held_out or []),
        *(
            f"engine={e}"
            for e in ([arguments.engine] if arguments.engine else ["stock", "millrace"])
        ),
        *(f"jvm-option={option}" for option in arguments.jvm_options),
        *(f"option={option}" for option in options),
        *(f"large-state={workload}" for workload in arguments.large_state or []),
        f"task-managers={arguments.task_managers or 0}",
        f"in-memory={arguments.in_memory}",
        f"memory-mb={arguments.memory_mb}",
        f"state-ratio={arguments.state_ratio}",
        *(f"kafka={part}" for part in arguments.kafka or []),
        *(f"format={name}" for name in arguments.formats),
        *(f"kafka-property={setting}" for setting in arguments.kafka_properties),
        f"broker={KAFKA_HOME / 'broker'}",
        f"seconds={arguments.seconds}",
        *(f"lake={part}" for part in arguments.lake or []),
        *(f"system={name}" for name in arguments.systems),
        f"fluss-server={LAKE_HOME / 'fluss-server'}",
        f"fresh-jvms={arguments.fresh_jvms}",
    ]
