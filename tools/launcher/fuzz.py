"""The command line of `millrace fuzz`."""

import argparse

from launcher import decoder_fuzzer, flags, lab


def add_arguments(fuzz: argparse.ArgumentParser) -> None:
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
    fuzz.add_argument(
        "--only",
        type=flags.regex,
        metavar="NAME_REGEX",
        help="only the functions, or formats, whose whole name matches",
    )
    fuzz.add_argument(
        "--depth",
        type=flags.number_between(1, 10),
        default=3,
        metavar="D",
        help="how deep calls nest (default: %(default)s)",
    )
    flags.add_preset(fuzz)


def run(arguments: argparse.Namespace) -> None:
    (decoder_fuzzer.run if arguments.decoders else lab.run_fuzzer)(arguments)
