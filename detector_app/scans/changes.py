"""How a new reading or a new result changes a scan's rows. Each function is a part of the store's transaction."""

import hashlib
from collections.abc import Sequence
from sqlite3 import Connection

from detector_app.errors import AppError
from detector_app.scans.matching import Entry, match
from detector_app.scans.model import Evidence
from detector_app.scans.profile_shape import ProfileShape
from detector_app.scans.records import row_of
from detector_app.scans.result_shape import ResultShape
from detector_app.scans.shapes import ErrorShape, FindingShape, SourceShape
from detector_app.scans.summary import finding_of

_ABSENT = ("not_found", "empty_folder")
_OUT_OF_REACH = (*_ABSENT, "unreadable")
_UNUSED_TEXTS = """
    DELETE FROM texts WHERE scan = ?1
    AND digest NOT IN (SELECT digest FROM essays WHERE scan = ?1 AND digest IS NOT NULL)"""
_PROFILE = """
    INSERT INTO profiles VALUES (?1, ?2, ?3)
    ON CONFLICT (scan, digest) DO UPDATE SET profile = ?3 WHERE profile != ?3"""


def take_reading(db: Connection, scan: int, entries: Sequence[Entry]) -> None:
    """A row that the reading does not continue is kept, and marked as vanished."""
    records = db.execute("SELECT * FROM essays WHERE scan = ? ORDER BY position", (scan,)).fetchall()
    rows = [row_of(record) for record in records]
    old = [Entry(row.source, record["digest"], row.error) for row, record in zip(rows, records, strict=True)]
    matches = match(old, entries)
    db.executemany("UPDATE essays SET basis = NULL WHERE key = ?", [(row.key,) for row in rows if row.error])
    db.execute("UPDATE essays SET vanished = 1, position = position + ? WHERE scan = ?", (len(entries), scan))
    for position, entry in enumerate(entries):
        index = matches.get(position)
        before = None if index is None else old[index]
        if entry.error and entry.error.code in _OUT_OF_REACH and _hides_rows(entry, before, old):
            continue
        key = _new_row(db, scan) if index is None else rows[index].key
        db.execute(
            "UPDATE essays SET position = ?, source = ?, vanished = 0 WHERE key = ?",
            (position, SourceShape.of(entry.source).packed(), key),
        )
        if before is None or entry.error or before.digest != entry.digest:
            drop_result(db, key, entry.error)
            db.execute("UPDATE essays SET digest = ?, due = ? WHERE key = ?", (entry.digest, not entry.error, key))
    # A row that only said that nothing was there has no more to say.
    absences = [(row.key,) for row in rows if row.error and row.error.code in _ABSENT and not row.note]
    db.executemany("DELETE FROM essays WHERE key = ? AND vanished", absences)
    db.execute(_UNUSED_TEXTS, (scan,))


def put_result(db: Connection, scan: int, row: int, evidence: Evidence) -> None:
    drop_result(db, row, None)
    digest = None
    if evidence.result.profile:
        profile = ProfileShape.of(evidence.result.profile).packed()
        digest = hashlib.sha256(profile).hexdigest()
        db.execute(_PROFILE, (scan, digest, profile))
    result, finding = ResultShape.of(evidence).packed(), FindingShape.of(finding_of(evidence.result)).packed()
    db.execute("INSERT INTO results (essay, profile, result) VALUES (?, ?, ?)", (row, digest, result))
    db.execute("UPDATE essays SET finding = ? WHERE key = ?", (finding, row))


def drop_result(db: Connection, row: int, error: AppError | None) -> None:
    if db.execute("DELETE FROM results WHERE essay = ?", (row,)).rowcount or not error:
        db.execute("UPDATE scans SET pairs = NULL WHERE key = (SELECT scan FROM essays WHERE key = ?)", (row,))
    db.execute(
        "UPDATE essays SET error = ?, finding = NULL, basis = NULL, endpoint = NULL, due = 0 WHERE key = ?",
        (ErrorShape.of(error).packed() if error else None, row),
    )


def _new_row(db: Connection, scan: int) -> int:
    return db.execute("INSERT INTO essays (scan, position, source) VALUES (?, 0, x'')", (scan,)).lastrowid or 0


def _hides_rows(entry: Entry, before: Entry | None, old: Sequence[Entry]) -> bool:
    """Whether the file or folder that is out of reach was read before. Its rows then stand for it."""
    if before:
        return before.digest is not None
    inside = tuple(f"{entry.source.id}{separator}" for separator in "/\\:")
    return any(str(one.source.id).startswith(inside) for one in old)
