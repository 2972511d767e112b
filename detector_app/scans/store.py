"""Scans, their rows and their results, kept in SQLite."""

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

import numpy as np

from detector_app.errors import AppError
from detector_app.llm.cache import ReplyCache
from detector_app.models.inference import Floats
from detector_app.paths import home_dir
from detector_app.scans.changes import drop_result, put_result, take_reading
from detector_app.scans.database import Database
from detector_app.scans.matching import Entry
from detector_app.scans.model import Evidence, Pair, Plan, Row, Scan
from detector_app.scans.profile_shape import stored_profile
from detector_app.scans.records import pairs_of, row_of, scan_of, text_of
from detector_app.scans.result_shape import ResultShape
from detector_app.scans.shapes import UNPARSABLE, FindingShape, PairsShape, PlanShape, SharedShape, encode
from detector_app.text.essay import Essay

OF_ONE_ROW = ("result_damaged", "no_result")
"""The errors of `evidence` after which the other rows can still be opened."""
_SCANS = """
    SELECT scans.key, created, plan, shared, count(essays.key) AS total, total(due) AS due
    FROM scans LEFT JOIN essays ON scan = scans.key WHERE ?1 IS NULL OR scans.key = ?1
    GROUP BY scans.key ORDER BY scans.key DESC"""
_RESULT = """
    SELECT result, finding, text, essays.digest, profiles.profile FROM results JOIN essays ON essay = key
    JOIN texts USING (scan, digest)
    LEFT JOIN profiles ON profiles.scan = essays.scan AND profiles.digest = results.profile WHERE key = ?"""
_TEXT = """
    INSERT INTO texts VALUES (?1, ?2, ?3, ?4) ON CONFLICT (scan, digest) DO UPDATE SET text = ?4 WHERE text != ?4"""
_WORK = """
    SELECT key, digest, coalesce(size, 0), basis, endpoint FROM essays LEFT JOIN texts USING (scan, digest)
    WHERE scan = ? AND digest IS NOT NULL ORDER BY position"""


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
        with self._database.transaction(write=True) as db:
            return db.execute("INSERT INTO scans (created, plan, shared) VALUES (?, ?, ?)", values).lastrowid or 0

    def change(self, scan: int, plan: Plan) -> None:
        """Takes effect with the next run."""
        self._update("UPDATE scans SET plan = ? WHERE key = ?", self._packed(plan), scan)

    def scans(self) -> list[Scan]:
        """The newest first."""
        return [scan_of(record) for record in self._all(_SCANS, None)]

    def scan(self, scan: int) -> Scan:
        return scan_of(self._one(_SCANS, scan))

    def rows(self, scan: int) -> list[Row]:
        """In the order of reading, and then those that have vanished."""
        return [row_of(record) for record in self._all("SELECT * FROM essays WHERE scan = ? ORDER BY position", scan)]

    def row(self, row: int) -> Row:
        return row_of(self._one("SELECT * FROM essays WHERE key = ?", row))

    def evidence(self, row: int) -> Evidence:
        """For a row with a finding. Needs no model, no network and no original file."""
        records = self._all(_RESULT, row)
        if not records:
            self.row(row)  # Says so if the scan has been deleted.
            raise AppError("no_result")
        (record,) = records
        with suppress(*UNPARSABLE):
            if (text := text_of(record)) is not None:
                profile = stored_profile(record["profile"]) if record["profile"] else None
                finding = FindingShape.unpacked(record["finding"]).restored()
                return ResultShape.unpacked(record["result"]).restored(text, finding, profile)
        self._update("UPDATE essays SET basis = NULL, due = 1 WHERE key = ?", row)
        raise AppError("result_damaged")

    def essay(self, row: int) -> Essay:
        return self.evidence(row).result.essay

    def pairs(self, scan: int) -> tuple[Pair, ...] | None:
        """None unless they have been looked for since the results last changed."""
        return pairs_of(self._one("SELECT pairs FROM scans WHERE key = ?", scan))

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

    def add_texts(self, scan: int, texts: Mapping[str, str]) -> None:
        """By digest. A stored copy that has been damaged is mended."""
        with self._database.transaction(write=True) as db:
            db.executemany(_TEXT, [(scan, digest, len(text), encode(text)) for digest, text in texts.items()])

    def text(self, scan: int, digest: str) -> str | None:
        """None if it is damaged, or another copy of the app has removed it."""
        records = self._all("SELECT * FROM texts WHERE scan = ? AND digest = ?", scan, digest)
        return text_of(records[0]) if records else None

    def set_entries(self, scan: int, entries: Sequence[Entry]) -> None:
        """Brings the rows up to date with a whole reading."""
        with self._database.transaction(write=True) as db:
            take_reading(db, scan, entries)

    def set_shared(self, scan: int, sentences: tuple[str, ...]) -> None:
        self._update("UPDATE scans SET shared = ? WHERE key = ?", SharedShape(sentences=sentences).packed(), scan)

    def work(self, scan: int) -> list[Work]:
        return [Work(*record) for record in self._all(_WORK, scan)]

    def is_done(self, work: Work) -> bool:
        """Another copy of the app may be running the same scan."""
        query = "SELECT 1 FROM essays WHERE key = ?1 AND NOT due AND basis = ?2 AND (?3 IS NULL OR endpoint = ?3)"
        return bool(self._all(query, work.row, work.basis, work.endpoint))

    def set_due(self, scan: int, rows: Iterable[int]) -> None:
        with self._database.transaction(write=True) as db:
            db.execute("UPDATE essays SET due = 0 WHERE scan = ? AND due", (scan,))
            db.executemany("UPDATE essays SET due = 1 WHERE key = ?", [(row,) for row in rows])

    def save(self, scan: int, work: Work, outcome: Evidence | AppError) -> None:
        """Keeps what another copy of the app has meanwhile put in the row: a new text, or a result as good."""
        with self._database.transaction(write=True) as db:
            now = db.execute("SELECT digest, basis FROM essays WHERE key = ?", (work.row,)).fetchone()
            if now is None:
                raise AppError("scan_deleted")
            if now["digest"] != work.digest:
                return
            adds_nothing = isinstance(outcome, AppError) or not (work.endpoint or outcome.result.endpoint)
            if work.basis and now["basis"] == work.basis and adds_nothing:
                db.execute("UPDATE essays SET due = 0 WHERE key = ?", (work.row,))
            elif isinstance(outcome, AppError):
                drop_result(db, work.row, outcome)
            else:
                put_result(db, scan, work.row, outcome)
                made_with = work.basis, work.endpoint, work.row
                db.execute("UPDATE essays SET basis = ?, endpoint = ? WHERE key = ?", made_with)

    def vector(self, row: int, embedder: str) -> Floats | None:
        records = self._all("SELECT vector FROM results WHERE essay = ? AND embedder = ?", row, embedder)
        return np.frombuffer(records[0]["vector"], "<f4") if records else None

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

    def _all(self, query: str, *values: object) -> list[sqlite3.Row]:
        with self._database.transaction() as db:
            return db.execute(query, values).fetchall()

    def _one(self, query: str, *values: object) -> sqlite3.Row:
        if records := self._all(query, *values):
            return records[0]
        raise AppError("scan_deleted")

    def _update(self, statement: str, *values: object) -> None:
        with self._database.transaction(write=True) as db:
            if not db.execute(statement, values).rowcount:
                raise AppError("scan_deleted")

    def _erase(self, replies: ReplyCache, statement: str, *values: object) -> None:
        """The replies go first: if they cannot, the scan is still there to be deleted again."""
        replies.clear()
        with self._database.transaction(write=True) as db:
            db.execute(statement, values)
        self._database.compact()
