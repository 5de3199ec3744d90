"""The command line. Whatever can be refused is refused here, before anything is built."""

import argparse
import re
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from launcher import decoder_fuzzer, embedded, flink, jar, kafka, lab, lake, lint, suites
from launcher.freshness import exclusive
from launcher.layout import BUILD, FLINK_HOME, KAFKA_HOME, LAKE_HOME
from launcher.process import LauncherError, announce

_LANGUAGES = ("cpp", "java", "python")
_LARGE_STATE = ("join-uniform", "join-skewed", "aggregate-uniform", "aggregate-skewed")
_KAFKA_PARTS = ("nexmark", "copy", "latency")
_KAFKA_FORMATS = ("json", "avro", "protobuf", "csv", "debezium-json")
_MAX_EVENTS = 1_000_000_000


def main(argv: Sequence[str]) -> int:
    parser = _parser()
    arguments = parser.parse_args(argv or ["--help"])
    try:
        arguments.action(arguments)
    except (LauncherError, OSError) as error:
        announce(str(error))
        return 1
    except KeyboardInterrupt:
        return 130
    return 0


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="millrace",
        description="Millrace runs Flink SQL on a vectorized C++ engine. "
        "Each command first fetches and builds what it needs.",
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(
        name: str, action: Callable[[argparse.Namespace], object], summary: str
    ) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=f"{name}: {summary}.")
        added.set_defaults(action=action)
        return added

    build = command("build", _build, "build the jar for Flink's lib/, build/millrace.jar")
    _add_preset(build)
    build.add_argument(
        "--require-portable",
        action="store_true",
        help="fail, rather than warn, if the jar would not load in Flink's Docker image",
    )

    run = command("run", embedded.run_script, "run a SQL script on an embedded Flink")
    run.add_argument(
        "script",
        type=Path,
        metavar="FILE.sql",
        help="relative paths in the script, and in -D options, start at the script's folder",
    )
    _add_flink_options(run)
    _add_preset(run)

    _add_benchmark_arguments(command("bench", _bench, "measure Millrace against stock Flink"))

    _add_fuzzer_arguments(
        command("fuzz", _fuzz, "compare random expressions with Flink's, or fuzz the decoders")
    )

    export = command(
        "export", embedded.run_export, "write a checkpoint as a savepoint that stock Flink restores"
    )
    export.add_argument(
        "checkpoint", metavar="CHECKPOINT", help="a checkpoint's or savepoint's folder, or its URI"
    )
    export.add_argument("directory", metavar="DIR", help="for the savepoint; empty or absent")
    _add_preset(export)

    test = command(
        "test", lambda a: suites.run(a.names or suites.DEFAULT, a.presets), "run the tests"
    )
    _add_names(test, "SUITE", suites.SUITES, "all but long and upstream")
    test.add_argument(
        "--preset",
        dest="presets",
        action="append",
        default=[],
        choices=["dev", "sanitize", "release"],
        help="the C++ build to test; may be repeated (default: sanitize and release)",
    )

    check = command("lint", _lint, "run the linters")
    _add_names(check, "LINTER", lint.LINTERS, "all")
    check.add_argument(
        "--skip", action="append", default=[], choices=lint.LINTERS, help="leave this one out"
    )

    layout = command(
        "format", lambda a: lint.apply_formatters(a.names or _LANGUAGES), "apply the formatters"
    )
    _add_names(layout, "LANGUAGE", _LANGUAGES, "all")

    command("flink", _provide_flink, "assemble stock Flink in build/flink and print that path")
    command("kafka", _provide_kafka, "fetch Kafka's jars into build/kafka and print that path")
    command("lake", _provide_lake, "fetch the lake connectors into build/lake and print that path")
    return parser


def _lint(arguments: argparse.Namespace) -> None:
    lint.check([name for name in arguments.names or lint.LINTERS if name not in arguments.skip])


def _bench(arguments: argparse.Namespace) -> None:
    if arguments.functions is not None:
        lab.run_benchmark(arguments.functions, arguments.jvm_options)
    embedded.run_benchmark(arguments)


def _fuzz(arguments: argparse.Namespace) -> None:
    (decoder_fuzzer.run if arguments.decoders else lab.run_fuzzer)(arguments)


def _add_fuzzer_arguments(fuzz: argparse.ArgumentParser) -> None:
    length = fuzz.add_mutually_exclusive_group()
    for flag, default, summary in (
        ("--seconds", 60, "how long to run (default: %(default)s)"),
        ("--minutes", None, "the same, in minutes"),
        (
            "--count",
            None,
            "run until so many expressions are compared, or inputs decoded per format",
        ),
    ):
        length.add_argument(
            flag, type=_number_between(1, 10**8), default=default, metavar="N", help=summary
        )
    fuzz.add_argument(
        "--seed",
        type=_number_between(0, 10**9 - 1),
        metavar="S",
        help="repeats the run that printed it (default: a random one)",
    )
    subject = fuzz.add_mutually_exclusive_group()
    subject.add_argument("--family", choices=lab.families(), help="only the calls of this family")
    subject.add_argument(
        "--decoders",
        action="store_true",
        help="instead of expressions, each format's decoder in turn, with libFuzzer",
    )
    fuzz.add_argument(
        "--only",
        type=_regex,
        metavar="NAME_REGEX",
        help="only the functions, or formats, whose whole name matches",
    )
    fuzz.add_argument(
        "--depth",
        type=_number_between(1, 10),
        default=3,
        metavar="D",
        help="how deep calls nest (default: %(default)s)",
    )
    _add_preset(fuzz)


def _add_benchmark_arguments(bench: argparse.ArgumentParser) -> None:
    bench.add_argument(
        "--queries",
        type=parse_queries,
        default="all",
        metavar="LIST",
        help="names and ranges, or all (default: %(default)s)",
    )
    bench.add_argument("--input", choices=["json", "rows"], help="one input only (default: both)")
    bench.add_argument(
        "--events",
        type=parse_count,
        default="2M",
        metavar="N",
        help="events in a timed run (default: %(default)s)",
    )
    bench.add_argument(
        "--check-events",
        type=parse_count,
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
    instead = bench.add_mutually_exclusive_group()
    for flag, names in (
        ("--operators", embedded.benchmark_operators()),
        ("--large-state", list(_LARGE_STATE)),
    ):
        instead.add_argument(
            flag,
            nargs="?",
            const=names,
            type=_some_of(names),
            metavar="LIST",
            help=f"instead of Nexmark, all or some of {', '.join(names)}",
        )
    instead.add_argument(
        "--kafka",
        nargs="?",
        const=list(_KAFKA_PARTS),
        type=_some_of(list(_KAFKA_PARTS)),
        metavar="LIST",
        help=f"from topic to topic on a real broker: all or some of {', '.join(_KAFKA_PARTS)}",
    )
    instead.add_argument(
        "--functions",
        nargs="?",
        const=".*",
        type=_regex,
        metavar="NAME_REGEX",
        help="instead of Nexmark, each scalar function, or those whose whole name matches",
    )
    bench.add_argument(
        "--memory-mb",
        type=_number_between(32, 1 << 16),
        default=64,
        metavar="N",
        help="for --large-state: MiB of managed memory (default: %(default)s)",
    )
    bench.add_argument(
        "--state-ratio",
        type=_number_between(1, 1000),
        default=10,
        metavar="N",
        help="for --large-state: the state's size over that memory (default: %(default)s)",
    )
    bench.add_argument(
        "--in-memory",
        action="store_true",
        help="for --large-state: the same state on hashmap, with memory enough to hold it",
    )
    _add_kafka_benchmark_arguments(bench)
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
    _add_flink_options(bench)


def _add_kafka_benchmark_arguments(bench: argparse.ArgumentParser) -> None:
    bench.add_argument(
        "--formats",
        type=_some_of(list(_KAFKA_FORMATS)),
        default=",".join(_KAFKA_FORMATS),
        metavar="LIST",
        help="for --kafka copy (default: %(default)s)",
    )
    bench.add_argument(
        "--seconds",
        type=_number_between(1, 3600),
        default=15,
        metavar="N",
        help="for --kafka latency: how long each measurement lasts (default: %(default)s)",
    )
    bench.add_argument(
        "--fresh-jvms",
        action="store_true",
        help="for --kafka: new JVMs for each query or format, instead of one for each engine",
    )
    bench.add_argument(
        "--kafka-property",
        dest="kafka_properties",
        type=_key_and_value,
        action="append",
        default=[],
        metavar="key=value",
        help="for --kafka: a setting of the jobs' consumers and producers; may be repeated",
    )


def _add_preset(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--preset",
        choices=["release", "dev"],
        default="release",
        help="the C++ build in the jar; dev compiles sooner and runs slower (default: release)",
    )


def _key_and_value(text: str) -> str:
    if not re.match(r"[^=\s]+=", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not of the form key=value")
    return text


def _add_flink_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-D",
        dest="options",
        type=_key_and_value,
        action="append",
        default=[],
        metavar="key=value",
        help="set a Flink or Millrace option; may be repeated",
    )


def _add_names(
    parser: argparse.ArgumentParser, metavar: str, names: Collection[str], default: str
) -> None:
    def known(name: str) -> str:
        if name not in names:
            raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(names)}")
        return name

    summary = f"any of {', '.join(names)} (default: {default})"
    parser.add_argument("names", nargs="*", type=known, metavar=metavar, help=summary)


def parse_queries(text: str) -> list[str]:
    known = embedded.benchmark_queries()
    if text == "all":
        return known
    chosen = []
    for item in text.split(","):
        ends = [f"q{end.strip().removeprefix('q')}" for end in item.split("-", 1)]
        if any(end not in known for end in ends) or known.index(ends[0]) > known.index(ends[-1]):
            raise argparse.ArgumentTypeError(f"'{item}' is not among {', '.join(known)}")
        chosen += known[known.index(ends[0]) : known.index(ends[-1]) + 1]
    return list(dict.fromkeys(chosen))


def _some_of(known: list[str]) -> Callable[[str], list[str]]:
    def names(text: str) -> list[str]:
        for name in text.split(","):
            if name not in known:
                raise argparse.ArgumentTypeError(f"'{name}' is not among {', '.join(known)}")
        return text.split(",")

    return names


def _regex(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"'{text}' is no regular expression: {error}") from None
    return text


def _number_between(low: int, high: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not re.fullmatch(r"\d{1,9}", text) or not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"'{text}' is not a number from {low} to {high}")
        return int(text)

    return number


def parse_count(text: str) -> int:
    match = re.fullmatch(r"(\d{1,12})([km]?)", text.lower().replace("_", ""))
    count = int(match[1]) * {"": 1, "k": 1_000, "m": 1_000_000}[match[2]] if match else 0
    if not 1 <= count <= _MAX_EVENTS:
        raise argparse.ArgumentTypeError(f"'{text}' is not a count from 1 to 1000M, such as 500k")
    return count


def _build(arguments: argparse.Namespace) -> None:
    with exclusive(BUILD):
        jar.build_product(arguments.preset, require_portable=arguments.require_portable)


def _provide_flink(_arguments: argparse.Namespace) -> None:
    with exclusive(BUILD):
        flink.provide()
    print(FLINK_HOME)


def _provide_kafka(_arguments: argparse.Namespace) -> None:
    with exclusive(BUILD):
        kafka.provide()
    print(KAFKA_HOME)


def _provide_lake(_arguments: argparse.Namespace) -> None:
    with exclusive(BUILD):
        lake.provide()
        lake.provide_python()
    print(LAKE_HOME)
