"""The flags that several commands share, and the types of their values."""

import argparse
import re
from collections.abc import Callable, Collection

from launcher import flink

_MAX_EVENTS = 1_000_000_000


def add_preset(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--preset",
        choices=["release", "dev"],
        default="release",
        help="the C++ build in the jar; dev compiles sooner and runs slower (default: release)",
    )


def add_release(parser: argparse.ArgumentParser, summary: str) -> None:
    parser.add_argument("--release", choices=flink.releases(), help=summary)


def add_flink_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "-D",
        dest="options",
        type=key_and_value,
        action="append",
        default=[],
        metavar="key=value",
        help="set a Flink or Millrace option; may be repeated",
    )


def add_names(
    parser: argparse.ArgumentParser, metavar: str, names: Collection[str], default: str
) -> None:
    def known(name: str) -> str:
        if name not in names:
            raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(names)}")
        return name

    summary = f"any of {', '.join(names)} (default: {default})"
    parser.add_argument("names", nargs="*", type=known, metavar=metavar, help=summary)


def key_and_value(text: str) -> str:
    if not re.match(r"[^=\s]+=", text):
        raise argparse.ArgumentTypeError(f"'{text}' is not of the form key=value")
    return text


def some_of(known: Collection[str]) -> Callable[[str], list[str]]:
    def names(text: str) -> list[str]:
        for name in text.split(","):
            if name not in known:
                raise argparse.ArgumentTypeError(f"'{name}' is not among {', '.join(known)}")
        return text.split(",")

    return names


def regex(text: str) -> str:
    try:
        re.compile(text)
    except re.error as error:
        raise argparse.ArgumentTypeError(f"'{text}' is no regular expression: {error}") from None
    return text


def number_between(low: int, high: int) -> Callable[[str], int]:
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
