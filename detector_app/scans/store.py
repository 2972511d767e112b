"""Scans, their rows and their results, kept in SQLite."""

import hashlib
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

import numpy as np

from detector_app.errors import AppError
from detector_app.llm.cache import ReplyCache
from detector_app.models.inference import Floats
from detector_app.paths import home_dir
from detector_app.scans.database import Database
from detector_app.scans.matching import Entry, match
from detector_app.scans.model import Evidence, Pair, Plan, Row, Scan
from detector_app.scans.result_shape import ProfileShape, ResultShape
from detector_app.scans.shapes import (
    ErrorShape,
    FindingShape,
    PairsShape,
    PlanShape,
    SharedShape,
    SourceShape,
    decode,
    digest_of,
    encode,
)
from detector_app.scans.summary import finding_of
from detector_app.text.essay import Essay

_ABSENT = ("not_found", "empty_folder")
_OUT_OF_REACH = (*_ABSENT, "unreadable")
_SCANS = """
    SELECT scans.key, created, plan, shared, count(essays.key) AS total, total(due) AS due
    FROM scans LEFT JOIN essays ON scan = scans.key WHERE ?1 IS NULL OR scans.key = ?1
    GROUP BY scans.key ORDER BY scans.key DESC"""
_RESULT = """
    SELECT result, finding, text, profiles.profile FROM results JOIN essays ON essay = key
    JOIN texts USING (scan, digest)
    LEFT JOIN profiles ON profiles.scan = essays.scan AND profiles.digest = results.profile WHERE key = ?"""
_UNUSED_TEXTS = """
    DELETE FROM texts WHERE scan = ?1
    AND digest NOT IN (SELECT digest FROM essays WHERE scan = ?1 AND digest IS NOT NULL)"""


@dataclass(frozen=True)
class Work:
    """A row that has a text. `basis` and `endpoint` are digests of what its result was made with."""

    row: int
    digest: str
    size: int
    basis: str | None
    endpoint: str | None


class Store:
    """Thread-safe. `Store()` is in memory and writes nothing. Its methods raise `AppError`."""

    def __init__(self, path: Path | None = None) -> None:
        self._database = Database(path)
        aside = self._database.kept_aside
        self.notice = AppError("scans_set_aside", str(aside)) if aside else None
        """To be shown once: the file was damaged, and this store has begun anew."""

    @classmethod
    def on_disk(cls) -> Self:
        return cls(home_dir() / "scans.sqlite")

    def close(self) -> None:
        self._database.close()

    def create(self, plan: Plan) -> int:
        values = datetime.now(UTC).isoformat(), self._packed(plan), SharedShape(sentences=()).packed()
        with self._transaction(write=True) as db:
            return db.execute("INSERT INTO scans (created, plan, shared) VALUES (?, ?, ?)", values).lastrowid or 0

    def change(self, scan: int, plan: Plan) -> None:
        """Takes effect with the next run."""
        self._update("UPDATE scans SET plan = ? WHERE key = ?", self._packed(plan), scan)

    def scans(self) -> list[Scan]:
        """The newest first."""
        with self._transaction() as db:
            return [_scan(found) for found in db.execute(_SCANS, (None,))]

    def scan(self, scan: int) -> Scan:
        with self._transaction() as db:
            return _scan(_one(db, _SCANS, scan))

    def rows(self, scan: int) -> list[Row]:
        """In the order of reading, and then those that have vanished."""
        with self._transaction() as db:
            return [_row(found) for found in _essays(db, scan)]

    def row(self, row: int) -> Row:
        with self._transaction() as db:
            return _row(_one(db, "SELECT * FROM essays WHERE key = ?", row))

    def evidence(self, row: int) -> Evidence:
        """For a row with a finding. Needs no model, no network and no original file."""
        with self._result(row) as found:
            profile = ProfileShape.unpacked(found["profile"]).restored() if found["profile"] else None
            finding = FindingShape.unpacked(found["finding"]).restored()
            return ResultShape.unpacked(found["result"]).restored(decode(found["text"]), finding, profile)

    def essay(self, row: int) -> Essay:
        """The text part of `evidence`, which is quicker to open."""
        with self._result(row) as found:
            return ResultShape.unpacked(found["result"]).prose.restored(decode(found["text"]))

    def pairs(self, scan: int) -> tuple[Pair, ...] | None:
        """None unless they have been looked for since the results last changed."""
        with self._transaction() as db:
            (stored,) = _one(db, "SELECT pairs FROM scans WHERE key = ?", scan)
            return PairsShape.unpacked(stored).restored() if stored else None

    def set_note(self, row: int, note: str) -> None:
        self._update("UPDATE essays SET note = ? WHERE key = ?", encode(note), row)

    def set_reviewed(self, row: int, reviewed: bool) -> None:
        self._update("UPDATE essays SET reviewed = ? WHERE key = ?", reviewed, row)

    def delete(self, scan: int, replies: ReplyCache) -> None:
        """All cached replies go with it, since nothing says which essay one of them is from."""
        self._erase(replies, "DELETE FROM scans WHERE key = ?", scan)

    def delete_everything(self, replies: ReplyCache) -> None:
        self._erase(replies, "DELETE FROM scans")
        self._database.remove_damaged_files()

    # The rest serves the scanner.

    def add_text(self, scan: int, text: str) -> str:
        digest = digest_of(text)
        with self._transaction(write=True) as db:
            if not db.execute("SELECT 1 FROM texts WHERE scan = ? AND digest = ?", (scan, digest)).fetchone():
                db.execute("INSERT INTO texts VALUES (?, ?, ?, ?)", (scan, digest, len(text), encode(text)))
        return digest

    def text(self, scan: int, digest: str) -> str:
        with self._transaction() as db:
            return decode(_one(db, "SELECT text FROM texts WHERE scan = ? AND digest = ?", scan, digest)["text"])

    def set_entries(self, scan: int, entries: Sequence[Entry]) -> None:
        """Brings the rows up to date with a whole reading."""
        with self._transaction(write=True) as db:
            _one(db, "SELECT 1 FROM scans WHERE key = ?", scan)
            stored = _essays(db, scan).fetchall()
            rows = [_row(found) for found in stored]
            old = [Entry(row.source, found["digest"], row.error) for row, found in zip(rows, stored, strict=True)]
            matches = match(old, entries)
            db.execute("UPDATE essays SET vanished = 1, position = position + ? WHERE scan = ?", (len(entries), scan))
            for position, entry in enumerate(entries):
                index = matches.get(position)
                before = None if index is None else old[index]
                if entry.error and entry.error.code in _OUT_OF_REACH and _hides_rows(entry, before, old):
                    continue
                key = _insert(db, scan) if index is None else rows[index].key
                db.execute(
                    "UPDATE essays SET position = ?, source = ?, vanished = 0 WHERE key = ?",
                    (position, SourceShape.of(entry.source).packed(), key),
                )
                if before is None or entry.error or before.digest != entry.digest:
                    _drop_result(db, key, entry.error)
                    db.execute(
                        "UPDATE essays SET digest = ?, due = ? WHERE key = ?", (entry.digest, not entry.error, key)
                    )
            # A row that only said that nothing was there has no more to say.
            absences = [(row.key,) for row in rows if row.error and row.error.code in _ABSENT and not row.note]
            db.executemany("DELETE FROM essays WHERE key = ? AND vanished", absences)
            db.execute(_UNUSED_TEXTS, (scan,))

    def set_shared(self, scan: int, sentences: tuple[str, ...]) -> None:
        self._update("UPDATE scans SET shared = ? WHERE key = ?", SharedShape(sentences=sentences).packed(), scan)

    def work(self, scan: int) -> list[Work]:
        query = """
            SELECT key, digest, size, basis, endpoint FROM essays JOIN texts USING (scan, digest)
            WHERE scan = ? ORDER BY position"""
        with self._transaction() as db:
            return [Work(*found) for found in db.execute(query, (scan,))]

    def set_due(self, scan: int, rows: Iterable[int]) -> None:
        with self._transaction(write=True) as db:
            db.execute("UPDATE essays SET due = 0 WHERE scan = ? AND due", (scan,))
            db.executemany("UPDATE essays SET due = 1 WHERE key = ?", [(row,) for row in rows])

    def save(self, scan: int, work: Work, outcome: Evidence | AppError) -> None:
        """Does nothing if another copy of the app has meanwhile read a new text into the row."""
        with self._transaction(write=True) as db:
            if _one(db, "SELECT digest FROM essays WHERE key = ?", work.row)["digest"] != work.digest:
                return
            _drop_result(db, work.row, outcome if isinstance(outcome, AppError) else None)
            if isinstance(outcome, AppError):
                return
            digest = None
            if outcome.result.profile:
                profile = ProfileShape.of(outcome.result.profile).packed()
                digest = hashlib.sha256(profile).hexdigest()
                db.execute("INSERT OR IGNORE INTO profiles VALUES (?, ?, ?)", (scan, digest, profile))
            db.execute(
                "INSERT INTO results (essay, profile, result) VALUES (?, ?, ?)",
                (work.row, digest, ResultShape.of(outcome).packed()),
            )
            db.execute(
                "UPDATE essays SET finding = ?, basis = ?, endpoint = ? WHERE key = ?",
                (FindingShape.of(finding_of(outcome.result)).packed(), work.basis, work.endpoint, work.row),
            )

    def vector(self, row: int, embedder: str) -> Floats | None:
        with self._transaction() as db:
            found = db.execute(
                "SELECT vector FROM results WHERE essay = ? AND embedder = ?", (row, embedder)
            ).fetchone()
            return np.frombuffer(found["vector"], "<f4") if found else None

    def set_vector(self, row: int, embedder: str, vector: Floats) -> None:
        data = vector.astype("<f4").tobytes()
        self._update("UPDATE results SET embedder = ?, vector = ? WHERE essay = ?", embedder, data, row)

    def set_pairs(self, scan: int, pairs: tuple[Pair, ...]) -> None:
        self._update("UPDATE scans SET pairs = ? WHERE key = ?", PairsShape.of(pairs).packed(), scan)

    def _packed(self, plan: Plan) -> bytes:
        """A stored scan may be reopened from another working folder."""
        if self._database.path:
            columns = {path.absolute(): chosen for path, chosen in plan.columns.items()}
            plan = replace(plan, paths=tuple(path.absolute() for path in plan.paths), columns=columns)
        return PlanShape.of(plan).packed()

    def _update(self, statement: str, *values: object) -> None:
        with self._transaction(write=True) as db:
            if not db.execute(statement, values).rowcount:
                raise AppError("scan_deleted")

    def _erase(self, replies: ReplyCache, statement: str, *values: object) -> None:
        """The replies go first: if they cannot, the scan is still there to be deleted again."""
        try:
            replies.clear()
        except OSError as error:
            raise AppError("cannot_write", str(error.filename)) from error
        with self._transaction(write=True) as db:
            db.execute(statement, values)
        self._database.compact()

    @contextmanager
    def _transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        with self._database.transaction(write) as db:
            try:
                yield db
            except ValueError:  # Not chained, since its message quotes what is stored.
                raise AppError("scans_damaged") from None

    @contextmanager
    def _result(self, row: int) -> Iterator[sqlite3.Row]:
        with self._transaction() as db:
            found = db.execute(_RESULT, (row,)).fetchone()
        if found is None:
            raise AppError("no_result")
        try:
            yield found
        except ValueError:
            self._update("UPDATE essays SET basis = NULL, due = 1 WHERE key = ?", row)
            raise AppError("result_damaged") from None


def _one(db: sqlite3.Connection, query: str, *values: object) -> sqlite3.Row:
    found: sqlite3.Row | None = db.execute(query, values).fetchone()
    if found is None:
        raise AppError("scan_deleted")
    return found


def _essays(db: sqlite3.Connection, scan: int) -> sqlite3.Cursor:
    return db.execute("SELECT * FROM essays WHERE scan = ? ORDER BY position", (scan,))


def _insert(db: sqlite3.Connection, scan: int) -> int:
    return db.execute("INSERT INTO essays (scan, position, source) VALUES (?, 0, x'')", (scan,)).lastrowid or 0


def _hides_rows(entry: Entry, before: Entry | None, old: Sequence[Entry]) -> bool:
    """Whether the file or folder that is out of reach was read before. Its rows then stand for it."""
    if before:
        return before.digest is not None
    inside = tuple(f"{entry.source.id}{separator}" for separator in "/\\:")
    return any(str(one.source.id).startswith(inside) for one in old)


def _drop_result(db: sqlite3.Connection, row: int, error: AppError | None) -> None:
    if db.execute("DELETE FROM results WHERE essay = ?", (row,)).rowcount or not error:
        db.execute("UPDATE scans SET pairs = NULL WHERE key = (SELECT scan FROM essays WHERE key = ?)", (row,))
    db.execute(
        "UPDATE essays SET error = ?, finding = NULL, basis = NULL, endpoint = NULL, due = 0 WHERE key = ?",
        (ErrorShape.of(error).packed() if error else None, row),
    )


def _scan(found: sqlite3.Row) -> Scan:
    return Scan(
        found["key"],
        PlanShape.unpacked(found["plan"]).restored(),
        SharedShape.unpacked(found["shared"]).sentences,
        datetime.fromisoformat(found["created"]),
        found["total"],
        int(found["due"]),
    )


def _row(found: sqlite3.Row) -> Row:
    return Row(
        found["key"],
        SourceShape.unpacked(found["source"]).restored(),
        FindingShape.unpacked(found["finding"]).restored() if found["finding"] else None,
        ErrorShape.unpacked(found["error"]).restored() if found["error"] else None,
        bool(found["due"]),
        bool(found["vanished"]),
        decode(found["note"] or b""),
        bool(found["reviewed"]),
    )
