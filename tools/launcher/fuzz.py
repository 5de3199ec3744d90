"""The command line of `millrace fuzz`."""

import argparse
import random

from launcher import flags, flink, junit, lab, libfuzzer
from launcher.process import LauncherError


def add_arguments(fuzz: argparse.ArgumentParser) -> None:
    length = fuzz.add_mutually_exclusive_group()
    for flag, default, summary in (
        ("--seconds", 60, "how long to run (default: %(default)s)"),
        ("--minutes", None, "the same, in minutes"),
        (
            "--count",
            None,
            "run until so many expressions or queries are compared, or inputs parsed per target",
        ),
    ):
        length.add_argument(
            flag, type=flags.number_between(1, 10**8), default=default, metavar="N", help=summary
        )
    fuzz.add_argument(
        "--seed",
        type=flags.number_between(0, 10**9 - 1),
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
    subject.add_argument(
        "--parsers",
        action="store_true",
        help="instead, with libFuzzer, the parsers exchange, plan, snapshot, fluss and parquet",
    )
    subject.add_argument(
        "--queries", action="store_true", help="instead of expressions, whole jobs with restores"
    )
    fuzz.add_argument(
        "--only",
        type=flags.regex,
        metavar="NAME_REGEX",
        help="only the functions, formats or parsers whose whole name matches",
    )
    fuzz.add_argument(
        "--depth",
        type=flags.number_between(1, 10),
        default=3,
        metavar="D",
        help="how deep calls nest (default: %(default)s)",
    )
    flags.add_release(fuzz, f"the stock Flink to run on (default: {flink.version()})")
    flags.add_preset(fuzz)


def run(arguments: argparse.Namespace) -> None:
    if arguments.release and (arguments.decoders or arguments.parsers):
        raise LauncherError("libFuzzer runs no Flink, so --release does not apply.")
    if arguments.queries:
        _run_queries(arguments)
    elif arguments.decoders:
        libfuzzer.run_decoders(arguments)
    elif arguments.parsers:
        libfuzzer.run_parsers(arguments)
    else:
        lab.run_fuzzer(arguments)


def _run_queries(arguments: argparse.Namespace) -> None:
    seed = random.randrange(10**8) if arguments.seed is None else arguments.seed
    settings = {"seed": seed, "count": arguments.count or 10**8}
    if not arguments.count:
        settings["seconds"] = arguments.minutes * 60 if arguments.minutes else arguments.seconds
    properties = [f"-Dfuzz.{name}={value}" for name, value in settings.items()]
    chosen = [*junit.only("QueryFuzzerTest"), *junit.on_flink(arguments.release)]
    junit.run(arguments.preset, *chosen, *junit.WITHOUT_FLINKS_ASSERTIONS, *properties)
