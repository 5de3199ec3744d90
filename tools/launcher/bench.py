"""The command line of `millrace bench`."""

import argparse

from launcher import bench_run, flags, lab
from launcher.layout import JAVA
from launcher.process import LauncherError

_QUERIES = JAVA / "cli/src/main/resources/millrace/cli/bench/queries"
_OPERATORS = _QUERIES.with_name("operators")
_FLOOR = "floor"
_HELD_OUT = ("orders", "sessions", "wide")
_LARGE_STATE = ("join-uniform", "join-skewed", "aggregate-uniform", "aggregate-skewed")
_KAFKA_PARTS = ("nexmark", "copy", "latency")
_KAFKA_FORMATS = ("json", "avro", "protobuf", "csv", "debezium-json")
_LAKE_PARTS = ("copy", "scan", "aggregate", "keyed")
_LAKE_SYSTEMS = ("parquet", "iceberg", "paimon", "fluss", "delta")


def run(arguments: argparse.Namespace) -> None:
    without_jobs = arguments.functions or arguments.costs
    in_one_jvm = without_jobs or arguments.large_state or arguments.kafka or arguments.lake
    if arguments.task_managers and in_one_jvm:
        raise LauncherError("--task-managers is only for Nexmark, --operators and --held-out.")
    if arguments.functions is not None:
        lab.run_benchmark(arguments.functions, arguments.jvm_options)
    if arguments.costs:
        lab.measure_costs(arguments.jvm_options)
    bench_run.run(arguments)


def add_arguments(bench: argparse.ArgumentParser) -> None:
    bench.add_argument(
        "--queries",
        type=parse_queries,
        default="all",
        metavar="LIST",
        help=f"names and ranges, {_FLOOR} for the input alone, or all (default: %(default)s)",
    )
    bench.add_argument("--input", choices=bench_run.INPUTS, help="one input only (default: all)")
    bench.add_argument(
        "--events",
        type=flags.parse_count,
        metavar="N",
        help="events in a timed run (default: 2M, and 10M for --lake)",
    )
    bench.add_argument(
        "--check-events",
        type=flags.parse_count,
        default="500k",
        metavar="N",
        help="events in the runs that compare results and warm the JVM up (default: %(default)s)",
    )
    bench.add_argument(
        "--backend",
        choices=["hashmap", "rocksdb"],
        help="for both engines (default: hashmap, and rocksdb for --large-state and --suite)",
    )
    bench.add_argument(
        "--suite",
        action="store_true",
        help="the Nexmark suite's own settings: RocksDB, mini-batch and the distinct split",
    )
    bench.add_argument(
        "--task-managers",
        type=flags.number_between(1, 8),
        metavar="N",
        help="run the tasks in so many processes, which share the slots of parallelism.default",
    )
    _add_alternatives(bench)
    _add_large_state_arguments(bench)
    _add_kafka_arguments(bench)
    bench.add_argument(
        "--systems",
        type=flags.some_of(_LAKE_SYSTEMS),
        default=",".join(_LAKE_SYSTEMS),
        metavar="LIST",
        help="for --lake (default: %(default)s)",
    )
    bench.add_argument(
        "--fresh-jvms",
        action="store_true",
        help="for --kafka and --lake: new JVMs for each row, instead of one for each engine",
    )
    bench.add_argument(
        "--engine", choices=["stock", "millrace"], help="one engine only, for profiling: no ratio"
    )
    bench.add_argument(
        "--jvm-option",
        dest="jvm_options",
        action="append",
        default=[],
        metavar="OPTION",
        help="for both engines' JVMs, written --jvm-option=-Xmx4g; may be repeated",
    )
    flags.add_flink_options(bench)


def _add_alternatives(bench: argparse.ArgumentParser) -> None:
    instead = bench.add_mutually_exclusive_group()
    for flag, names, summary in (
        ("--operators", _known_operators(), "instead of Nexmark,"),
        ("--held-out", list(_HELD_OUT), "the workloads that nothing is tuned for:"),
        ("--large-state", list(_LARGE_STATE), "instead of Nexmark,"),
        ("--kafka", list(_KAFKA_PARTS), "from topic to topic on a real broker:"),
        ("--lake", list(_LAKE_PARTS), "into and out of lake tables:"),
    ):
        instead.add_argument(
            flag,
            nargs="?",
            const=names,
            type=flags.some_of(names),
            metavar="LIST",
            help=f"{summary} all or some of {', '.join(names)}",
        )
    instead.add_argument(
        "--functions",
        nargs="?",
        const=".*",
        type=flags.regex,
        metavar="NAME_REGEX",
        help="instead of Nexmark, each scalar function, or those whose whole name matches",
    )
    instead.add_argument(
        "--costs",
        action="store_true",
        help="instead of Nexmark, the costs from which millrace.skip-unprofitable decides",
    )


def _add_large_state_arguments(bench: argparse.ArgumentParser) -> None:
    bench.add_argument(
        "--memory-mb",
        type=flags.number_between(32, 1 << 16),
        default=64,
        metavar="N",
        help="for --large-state: MiB of managed memory (default: %(default)s)",
    )
    bench.add_argument(
        "--state-ratio",
        type=flags.number_between(1, 1000),
        default=10,
        metavar="N",
        help="for --large-state: the state's size over that memory (default: %(default)s)",
    )
    bench.add_argument(
        "--in-memory",
        action="store_true",
        help="for --large-state: the same state on hashmap, with memory enough to hold it",
    )


def _add_kafka_arguments(bench: argparse.ArgumentParser) -> None:
    bench.add_argument(
        "--formats",
        type=flags.some_of(_KAFKA_FORMATS),
        default=",".join(_KAFKA_FORMATS),
        metavar="LIST",
        help="for --kafka copy (default: %(default)s)",
    )
    bench.add_argument(
        "--seconds",
        type=flags.number_between(1, 3600),
        default=15,
        metavar="N",
        help="for --kafka latency: how long each measurement lasts (default: %(default)s)",
    )
    bench.add_argument(
        "--kafka-property",
        dest="kafka_properties",
        type=flags.key_and_value,
        action="append",
        default=[],
        metavar="key=value",
        help="for --kafka: a setting of the jobs' consumers and producers; may be repeated",
    )


def parse_queries(text: str) -> list[str]:
    if text == "all":
        return _known_queries()
    return list(dict.fromkeys(name for item in text.split(",") for name in _parse_range(item)))


def _parse_range(item: str) -> list[str]:
    if item.strip() == _FLOOR:
        return [_FLOOR]
    known = _known_queries()
    ends = [f"q{end.strip().removeprefix('q')}" for end in item.split("-", 1)]
    if any(end not in known for end in ends) or known.index(ends[0]) > known.index(ends[-1]):
        raise argparse.ArgumentTypeError(f"'{item}' is not among {', '.join([*known, _FLOOR])}")
    return known[known.index(ends[0]) : known.index(ends[-1]) + 1]


def _known_queries() -> list[str]:
    return sorted((file.stem for file in _QUERIES.glob("q*.sql")), key=lambda name: int(name[1:]))


def _known_operators() -> list[str]:
    return sorted(file.stem for file in _OPERATORS.glob("*.sql"))
