"""Replies kept on disk, so that nothing is paid for twice."""

import hashlib
import json
import logging
import sqlite3
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from weakref import WeakValueDictionary

from detector_app.files import files_set_aside, set_aside, writing
from detector_app.llm.endpoint import Endpoint
from detector_app.llm.prompts import Messages

_VERSION = 1
_WAIT_SECONDS = 0.2  # For another copy of the app. Each request waits twice, and in turn.
_log = logging.getLogger(__name__)


class ReplyCache:
    """Thread-safe, and holds no file open. A cache that cannot be used costs requests, never a result."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._in_flight: WeakValueDictionary[str, threading.Lock] = WeakValueDictionary()
        self._clearings = 0

    def fetch(self, endpoint: Endpoint, messages: Messages, send: Callable[[], str]) -> str:
        """The stored reply, or else `send`'s. A caller with the same request waits for the first one."""
        request = json.dumps([endpoint.address, endpoint.model, messages.system, messages.user])
        key = hashlib.sha256(request.encode()).hexdigest()
        with self._lock:
            turn = self._in_flight.setdefault(key, threading.Lock())
            clearings = self._clearings
        with turn:
            with self._lock:
                rows = self._execute("SELECT reply FROM replies WHERE key = ? AND typeof(reply) = 'text'", key)
            if rows:
                return rows[0][0]
            reply = send()
            with self._lock:
                if clearings == self._clearings:
                    self._execute("INSERT OR REPLACE INTO replies VALUES (?, ?)", key, reply)
            return reply

    def clear(self) -> None:
        """Overwrite the replies and remove the file, and any damaged one. Replies still on their way are not stored."""
        with self._lock:
            self._clearings += 1
            for path in (self._path, Path(f"{self._path}-journal"), *files_set_aside(self._path)):
                with writing(path), suppress(FileNotFoundError):
                    with path.open("r+b") as file:
                        file.write(bytes(path.stat().st_size))
                    path.unlink()

    def _execute(self, statement: str, *values: str) -> list[tuple[str]]:
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not self._path.exists():
                self._path.touch(mode=0o600)
            with closing(sqlite3.connect(self._path, _WAIT_SECONDS, isolation_level=None)) as database:
                (version,) = database.execute("PRAGMA user_version").fetchone()
                if version == 0:
                    database.execute("CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, reply TEXT)")
                    database.execute(f"PRAGMA user_version = {_VERSION}")
                return database.execute(statement, values).fetchall() if version <= _VERSION else []
        except (OSError, sqlite3.Error) as error:
            _log.warning("The reply cache cannot be used: %s", type(error).__name__)
            if getattr(error, "sqlite_errorcode", None) in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
                with suppress(OSError):
                    set_aside(self._path)
            return []
