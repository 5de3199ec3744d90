"""Prints the rows of a pyarrow table as millrace.tests.lake.Lines writes Flink's.

Times are read as numbers, since Python's own types have no year 0 and no nanoseconds.
"""

import hashlib
import struct
from collections.abc import Iterable

import pyarrow as pa

_LONGEST_VALUE = 200
_NANOS = {"s": 10**9, "ms": 10**6, "us": 10**3, "ns": 1}


def emit(table: object) -> None:
    """Takes anything that pyarrow makes a table of."""
    for batch in pa.table(table).to_batches():
        for row in zip(*batch.columns):
            print(_row(row))


def _row(fields: Iterable[pa.Scalar]) -> str:
    return "(" + ", ".join(map(_value, fields)) + ")"


def _value(scalar: pa.Scalar) -> str:
    if not scalar.is_valid:
        return "NULL"
    if isinstance(scalar, (pa.DictionaryScalar, pa.ExtensionScalar)):
        return _value(scalar.value)
    if isinstance(scalar, pa.StructScalar):
        return _row(scalar[i] for i in range(scalar.type.num_fields))
    if isinstance(scalar, pa.MapScalar):
        entries = (f"{_value(entry[0])}={_value(entry[1])}" for entry in scalar.values)
        return "{" + ", ".join(sorted(entries)) + "}"
    if isinstance(scalar, pa.ListScalar):
        return "[" + ", ".join(map(_value, scalar.values)) + "]"
    if isinstance(scalar, pa.StringScalar):
        return _shortened("<" + "".join(map(_escaped, scalar.as_buffer().to_pybytes())) + ">")
    if isinstance(scalar, pa.BinaryScalar):
        return _shortened("x" + scalar.as_py().hex())
    if isinstance(scalar, pa.Date32Scalar):
        return f"day {scalar.value}"
    if isinstance(scalar, (pa.Time32Scalar, pa.Time64Scalar)):
        return f"time {scalar.value * _NANOS[scalar.type.unit]}"
    if isinstance(scalar, pa.TimestampScalar):
        seconds, nanos = divmod(scalar.value * _NANOS[scalar.type.unit], 10**9)
        return f"second {seconds}+{nanos}"
    if isinstance(scalar, (pa.FloatScalar, pa.DoubleScalar)):
        return "real " + struct.pack(">d", scalar.as_py()).hex()
    if isinstance(scalar, (pa.Decimal128Scalar, pa.Decimal256Scalar)):
        return format(scalar.as_py(), "f")
    return str(scalar.as_py()).lower()


def _escaped(byte: int) -> str:
    return chr(byte) if 0x20 <= byte < 0x7F and chr(byte) not in "%>" else f"%{byte:02x}"


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST_VALUE:
        return text
    return "sha256 " + hashlib.sha256(text.encode()).hexdigest()
