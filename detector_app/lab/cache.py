"""Keeps what the models computed, so that a stopped or repeated run does not compute it again."""

import hashlib
import io
import sqlite3
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from detector_app.cancel import CancelToken
from detector_app.models.inference import Floats
from detector_app.models.sessions import in_parallel

_BATCH = 200


class FeatureCache:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._database = sqlite3.connect(path, timeout=600)
        self._database.execute("PRAGMA page_size = 65536")
        self._database.execute("PRAGMA journal_mode = WAL")
        self._database.execute("CREATE TABLE IF NOT EXISTS arrays (key BLOB PRIMARY KEY, value BLOB)")

    def map(self, name: str, compute: Callable[[str], Floats], texts: Sequence[str]) -> list[Floats]:
        """`compute` for each text. `name` must change whenever `compute` does: put the model's hash in it."""
        keys = {text: hashlib.sha256(f"{name}\0{text}".encode()).digest() for text in texts}
        absent = [
            text
            for text, key in keys.items()
            if not self._database.execute("SELECT 1 FROM arrays WHERE key = ?", (key,)).fetchone()
        ]
        for start in range(0, len(absent), _BATCH):
            print(f"\r{name}: {start} of {len(absent)}", end="", file=sys.stderr, flush=True)
            batch = absent[start : start + _BATCH]
            values = [_to_bytes(array) for array in in_parallel(compute, batch, CancelToken())]
            with self._database:
                rows = zip(map(keys.get, batch), values, strict=True)
                self._database.executemany("INSERT OR IGNORE INTO arrays VALUES (?, ?)", rows)
        if absent:
            print(f"\r{name}: {len(absent)} of {len(absent)}", file=sys.stderr)
        return [self._load(keys[text]) for text in texts]

    def _load(self, key: bytes) -> Floats:
        (value,) = self._database.execute("SELECT value FROM arrays WHERE key = ?", (key,)).fetchone()
        array: Floats = np.load(io.BytesIO(value))
        return array


def _to_bytes(array: Floats) -> bytes:
    buffer = io.BytesIO()
    np.save(buffer, array)
    return buffer.getvalue()
