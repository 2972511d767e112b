"""Keeps what the models computed, so that a stopped or repeated run does not compute it again."""

import hashlib
import io
import sqlite3
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from detector_app.cancel import CancelToken
from detector_app.models.inference import EncoderScorer, Floats, Model
from detector_app.models.installed import ModelFolder
from detector_app.models.registry import XLMR, ModelSpec
from detector_app.models.sessions import in_parallel
from detector_app.signals.style_head import pooled

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def each(what: str, work: Callable[[_Item], _Result], items: Sequence[_Item]) -> Iterator[_Result]:
    """`in_parallel`, with a count on standard error."""
    for done, result in enumerate(in_parallel(work, items, CancelToken()), 1):
        if done % 100 == 0 or done == len(items):
            print(f"\r{what}: {done} of {len(items)}", end="\n" if done == len(items) else "", file=sys.stderr)
        yield result


class CachedModels(ModelFolder):
    """The installed models, with every graph's output remembered under the hash of their weights."""

    def __init__(self, root: Path, cache: Path) -> None:
        super().__init__(root)
        cache.parent.mkdir(parents=True, exist_ok=True)
        self._turn = threading.Lock()
        self._database = sqlite3.connect(cache, timeout=600, check_same_thread=False, isolation_level=None)
        self._database.executescript(
            "PRAGMA page_size = 65536; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS arrays (key BLOB PRIMARY KEY, value BLOB)"
        )

    def load(self, spec: ModelSpec) -> Model:
        model = super().load(spec)

        def run(graph: str, *inputs: Any) -> Floats:
            name = f"{graph}-{model.fingerprint}-{[array.shape for array in inputs]}".encode()
            return self._remembered(name + b"".join(map(np.ndarray.tobytes, inputs)), lambda: model.run(graph, *inputs))

        return replace(model, run=run)

    def style_features(self, texts: Sequence[str]) -> Floats:
        """The passages' `pooled` states. Only those are kept, since the states themselves would take gigabytes."""
        encoder = super().load(XLMR)
        assert isinstance(encoder, EncoderScorer)

        def features(text: str) -> Floats:
            name = f"pooled-{encoder.fingerprint}\0{text}".encode()
            return self._remembered(name, lambda: pooled(encoder.states(text)))

        return np.array(list(each("passages", features, texts)))

    def _remembered(self, name: bytes, compute: Callable[[], Floats]) -> Floats:
        key = hashlib.sha256(name).digest()
        with self._turn:
            row = self._database.execute("SELECT value FROM arrays WHERE key = ?", (key,)).fetchone()
        array: Floats = np.load(io.BytesIO(row[0])) if row else compute()
        if not row:
            np.save(buffer := io.BytesIO(), array)
            with self._turn:
                self._database.execute("INSERT OR IGNORE INTO arrays VALUES (?, ?)", (key, buffer.getvalue()))
        return array
