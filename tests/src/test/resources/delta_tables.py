"""Makes the tables that the tests of the Delta connector read, in the folder given to `make`.

deltalake writes what it can. Column mapping, deletion vectors and unknown features follow the
protocol's text by hand.
"""

import datetime as dt
import json
import os
import struct
import uuid
import zlib
from decimal import Decimal
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from deltalake import DeltaTable, write_deltalake

_Z85 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#"


def make(root: str) -> None:
    for table in (_history, _skipping, _mapped, _vectors, _widened, _features):
        table(Path(root))


def _ids(*ids: int, **more: list[object]) -> pa.Table:
    return pa.table({"id": pa.array(ids, pa.int64()), **more})


def _history(root: Path) -> None:
    path = root / "history"
    write_deltalake(path, _ids(0))
    write_deltalake(path, _ids(1), mode="append")
    DeltaTable(path).optimize.compact()
    write_deltalake(path, _ids(3, extra=["x"]), mode="append", schema_mode="merge")
    DeltaTable(path).delete("id = 1")
    write_deltalake(path, _ids(5, extra=["y"]), mode="append")
    DeltaTable(path).create_checkpoint()
    for version in range(6):
        noon = dt.datetime(2020, 1, 1 + version, 12, tzinfo=dt.UTC).timestamp()
        os.utime(path / "_delta_log" / f"{version:020}.json", (noon, noon))

    path = root / "retyped"
    write_deltalake(path, _ids())
    write_deltalake(path, pa.table({"id": ["a"]}), mode="overwrite", schema_mode="overwrite")


def _skipping(root: Path) -> None:
    """File n has the ids 10n and 10n + 1, and other columns that grow with them."""
    for n, part in enumerate(["a b", "c", None]):
        ids = [10 * n, 10 * n + 1]
        times = [dt.datetime(2020, 1, 1 + n, 0, 0, 0, 400 + i % 10) for i in ids]
        rows = _ids(
            *ids,
            part=pa.array([part] * 2, pa.string()),
            word=["x" * 100 + str(i) if n == 2 else f"{'de'[n]}{i}" for i in ids],
            small=pa.array([Decimal(i) / 4 for i in ids], pa.decimal128(6, 2)),
            wide=pa.array([Decimal(10**20 + i) for i in ids], pa.decimal128(30, 0)),
            born=[time.date() for time in times],
            plain=times,
            zoned=pa.array(times, pa.timestamp("us", "UTC")),
            flag=[n == 1] * 2,
            gap=pa.array([None, None] if n == 0 else [n, None if n == 1 else n], pa.int32()),
        )
        write_deltalake(root / "skipping", rows, mode="append", partition_by=["part"])


def _field(name: str, kind: object, column_id: int = 0) -> dict[str, object]:
    mapping = {
        "delta.columnMapping.id": column_id,
        "delta.columnMapping.physicalName": f"col-{column_id}",
    }
    return {"name": name, "type": kind, "nullable": True, "metadata": mapping if column_id else {}}


def _struct(*fields: dict[str, object]) -> dict[str, object]:
    return {"type": "struct", "fields": fields}


def _create(
    path: Path,
    schema: dict[str, object],
    *adds: dict[str, object],
    read: tuple[str, ...] = (),
    write: tuple[str, ...] = (),
    partitions: tuple[str, ...] = (),
    properties: dict[str, str] | None = None,
) -> None:
    protocol = {
        "minReaderVersion": 3,
        "minWriterVersion": 7,
        "readerFeatures": read,
        "writerFeatures": read + write,
    }
    metadata = {
        "id": str(uuid.uuid4()),
        "format": {"provider": "parquet", "options": {}},
        "schemaString": json.dumps(schema),
        "partitionColumns": partitions,
        "configuration": properties or {},
    }
    actions = [{"protocol": protocol}, {"metaData": metadata}, *({"add": add} for add in adds)]
    (path / "_delta_log").mkdir(parents=True)
    (path / "_delta_log" / f"{0:020}.json").write_text("\n".join(map(json.dumps, actions)))


def _add(path: Path, name: str, rows: pa.Table, **more: object) -> dict[str, object]:
    path.mkdir(exist_ok=True)
    pq.write_table(rows, path / name, row_group_size=500)
    return {
        "path": name,
        "partitionValues": {},
        "size": (path / name).stat().st_size,
        "modificationTime": 0,
        "dataChange": True,
        "stats": json.dumps({"numRecords": rows.num_rows}),
        **more,
    }


def _mapped(root: Path) -> None:
    """By id, the file's names are of no help. Its column "id" is one that was dropped."""
    for mode, prefix in (("name", "col-"), ("id", "other-")):

        def stored(column_id: int, kind: pa.DataType, prefix: str = prefix) -> pa.Field:
            return pa.field(
                f"{prefix}{column_id}", kind, metadata={"PARQUET:field_id": str(column_id)}
            )

        inner = pa.struct([stored(5, pa.string()), stored(4, pa.int32())])
        schema = pa.schema(
            [stored(9, pa.int64()).with_name("id"), stored(3, inner), stored(1, pa.int64())]
        )
        rows = pa.table([[-1], [("five", 4)], [1]], schema=schema)
        path = root / f"mapped_{mode}"
        _create(
            path,
            _struct(
                _field("id", "long", 1),
                _field("a part", "string", 2),
                _field("r", _struct(_field("x", "integer", 4), _field("y", "string", 5)), 3),
                _field("l", {"type": "array", "elementType": "long", "containsNull": True}, 6),
            ),
            _add(path, "f.parquet", rows, partitionValues={"col-2": "p"}),
            read=("columnMapping",),
            partitions=("a part",),
            properties={"delta.columnMapping.mode": mode, "delta.columnMapping.maxColumnId": "9"},
        )


def _z85(data: bytes) -> str:
    data += bytes(-len(data) % 4)
    words = struct.unpack(f">{len(data) // 4}I", data)
    return "".join(_Z85[word // 85**place % 85] for word in words for place in range(4, -1, -1))


def _bitmap(rows: range) -> bytes:
    """A RoaringBitmapArray of one array container."""
    head = struct.pack("<IQIIIHHI", 1681511377, 1, 0, 12346, 1, 0, len(rows) - 1, 16)
    return head + struct.pack(f"<{len(rows)}H", *rows)


def _vectors(root: Path) -> None:
    """Of the ids up to 6000, those are left that 3 does not divide."""
    path = root / "vectors"
    dead = range(0, 3000, 3)
    bitmap = _bitmap(dead)
    size = {"sizeInBytes": len(bitmap), "cardinality": len(dead)}
    name = uuid.UUID(int=7)
    inline = {"storageType": "i", "pathOrInlineDv": _z85(bitmap), **size}
    on_disk = {"storageType": "u", "pathOrInlineDv": _z85(name.bytes), "offset": 1, **size}
    _create(
        path,
        _struct(_field("id", "long")),
        _add(path, "a.parquet", _ids(*range(3000)), deletionVector=inline),
        _add(path, "b.parquet", _ids(*range(3000, 6000)), deletionVector=on_disk),
        read=("deletionVectors",),
    )
    (path / f"deletion_vector_{name}.bin").write_bytes(
        struct.pack(">BI", 1, len(bitmap)) + bitmap + struct.pack(">I", zlib.crc32(bitmap))
    )


def _widened(root: Path) -> None:
    path = root / "widened"
    narrow = pa.table({"id": pa.array([7], pa.int32()), "d": pa.array([dt.date(1970, 1, 2)])})
    _create(
        path,
        _struct(_field("id", "double"), _field("d", "timestamp_ntz")),
        _add(path, "f.parquet", narrow),
        read=("typeWidening", "timestampNtz"),
    )


def _features(root: Path) -> None:
    schema = _struct(_field("id", "long"))
    _create(root / "future", schema, read=("timeMachine",))
    _create(root / "variant", _struct(_field("id", "variant")), read=("variantType",))
    _create(
        root / "checked",
        schema,
        write=("checkConstraints",),
        properties={"delta.constraints.positive": "id > 0"},
    )
    _create(
        root / "append_only", schema, write=("appendOnly",), properties={"delta.appendOnly": "true"}
    )
