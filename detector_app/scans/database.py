"""The SQLite file behind the store: its format, its damage, and sharing it between threads and processes."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from detector_app.errors import AppError
from detector_app.files import files_set_aside, set_aside

FORMAT = 1
_BUSY_SECONDS = 10
_DAMAGE = (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT)
_TABLES = {
    "scans": """
        key INTEGER PRIMARY KEY AUTOINCREMENT, created TEXT NOT NULL, plan BLOB NOT NULL, shared BLOB NOT NULL,
        pairs BLOB""",
    "texts": """
        scan INTEGER NOT NULL REFERENCES scans ON DELETE CASCADE, digest TEXT NOT NULL, size INTEGER NOT NULL,
        text BLOB NOT NULL, PRIMARY KEY (scan, digest)""",
    "profiles": """
        scan INTEGER NOT NULL REFERENCES scans ON DELETE CASCADE, digest TEXT NOT NULL, profile BLOB NOT NULL,
        PRIMARY KEY (scan, digest)""",
    "essays": """
        key INTEGER PRIMARY KEY AUTOINCREMENT, scan INTEGER NOT NULL REFERENCES scans ON DELETE CASCADE,
        position INTEGER NOT NULL, source BLOB NOT NULL, digest TEXT, vanished INTEGER NOT NULL DEFAULT 0,
        due INTEGER NOT NULL DEFAULT 0, note BLOB, reviewed INTEGER NOT NULL DEFAULT 0, error BLOB, basis TEXT,
        endpoint TEXT, finding BLOB""",
    "results": """
        essay INTEGER PRIMARY KEY REFERENCES essays ON DELETE CASCADE, profile TEXT, embedder TEXT, vector BLOB,
        result BLOB NOT NULL""",
}


class Database:
    """In memory if `path` is None. `kept_aside` is where a file that was found damaged now is."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self.kept_aside: Path | None = None
        self._lock = threading.RLock()
        with self._worded():
            if path is None:
                self._connection = _connect(":memory:")
                return
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock"), _BUSY_SECONDS, mode=0o600):
                if path.exists() and not _is_sound(path):
                    self.kept_aside = set_aside(path)
                path.touch(mode=0o600)
                self._connection = _connect(str(path))

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        with self._lock, self._worded(), self._connection as connection:
            connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            _format_of(connection)  # A later release may have converted the file meanwhile.
            yield connection

    def compact(self) -> None:
        """Rebuilds the file, so that no unused corner of a page keeps what was deleted."""
        with self._lock, self._worded():
            self._connection.execute("VACUUM")

    def remove_damaged_files(self) -> None:
        with self._worded():
            for path in files_set_aside(self.path) if self.path else ():
                path.unlink()

    @contextmanager
    def _worded(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.IntegrityError as error:
            raise AppError("scan_deleted") from error
        except (sqlite3.Error, OSError) as error:
            if _code(error) in _DAMAGE:
                raise AppError("scans_damaged") from error
            if _code(error) == sqlite3.SQLITE_BUSY or isinstance(error, Timeout):
                raise AppError("scans_busy") from error
            if isinstance(error, sqlite3.Error) and self.path and not os.access(self.path, os.F_OK):
                raise AppError("scans_gone", str(self.path)) from error
            raise AppError("cannot_write", str(self.path or "")) from error


def _code(error: Exception) -> int:
    code: int = getattr(error, "sqlite_errorcode", 0)
    return code & 0xFF


def _format_of(connection: sqlite3.Connection) -> int:
    found: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if found > FORMAT:
        raise AppError("scans_newer")
    return found


def _connect(address: str) -> sqlite3.Connection:
    connection = sqlite3.connect(address, _BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    connection.row_factory = sqlite3.Row
    connection.text_factory = lambda data: data.decode(errors="replace")
    connection.executescript("PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY")
    if not _format_of(connection):
        tables = "".join(f"CREATE TABLE {name} ({columns});" for name, columns in _TABLES.items())
        index = "CREATE INDEX essays_in_order ON essays (scan, position)"
        connection.executescript(f"BEGIN; {tables} {index}; PRAGMA user_version = {FORMAT}; COMMIT")
    return connection


def _is_sound(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(path, _BUSY_SECONDS)) as connection:
            found = _format_of(connection)
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
            whole = _TABLES.keys() <= tables if found else not tables
            return whole and connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        if _code(error) in (*_DAMAGE, sqlite3.SQLITE_ERROR, 0):
            return False
        raise
