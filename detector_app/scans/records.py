"""The tables' records as the scans, rows and texts that they stand for. Damage costs only the part that it is in."""

import sqlite3
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

from detector_app.errors import AppError
from detector_app.scans.model import UNKNOWN_SOURCE, Pair, Plan, Row, Scan
from detector_app.scans.shapes import (
    UNPARSABLE,
    ErrorShape,
    FindingShape,
    PairsShape,
    PlanShape,
    SharedShape,
    SourceShape,
    decode,
    digest_of,
)

_Part = TypeVar("_Part")


def scan_of(record: sqlite3.Row) -> Scan:
    plan = _unless_damaged(lambda: PlanShape.unpacked(record["plan"]).restored())
    return Scan(
        record["key"],
        plan or Plan((Path("?"),)),
        (plan and _unless_damaged(lambda: SharedShape.unpacked(record["shared"]).sentences)) or (),
        _unless_damaged(lambda: datetime.fromisoformat(record["created"])) or datetime.now(UTC),
        record["total"],
        int(record["due"]),
        damaged=plan is None,
    )


def pairs_of(record: sqlite3.Row) -> tuple[Pair, ...] | None:
    return _unless_damaged(lambda: PairsShape.unpacked(record["pairs"]).restored()) if record["pairs"] else None


def row_of(record: sqlite3.Row) -> Row:
    source, due = UNKNOWN_SOURCE, bool(record["due"])
    try:
        source = SourceShape.unpacked(record["source"]).restored()
        finding = FindingShape.unpacked(record["finding"]).restored() if record["finding"] else None
        error = ErrorShape.unpacked(record["error"]).restored() if record["error"] else None
    except UNPARSABLE:
        finding, error, due = None, AppError("result_damaged"), True
    written = record["note"] or b""
    note = _unless_damaged(lambda: decode(written)) or _what_is_left(written)
    return Row(record["key"], source, finding, error, due, bool(record["vanished"]), note, bool(record["reviewed"]))


def text_of(record: sqlite3.Row) -> str | None:
    """None unless it is still what was read. SQLite does not notice a changed byte."""
    text = _unless_damaged(lambda: decode(record["text"]))
    return text if digest_of(text) == record["digest"] else None


def _unless_damaged(read: Callable[[], _Part]) -> _Part | None:
    try:
        return read()
    except UNPARSABLE:
        return None


def _what_is_left(value: object) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
