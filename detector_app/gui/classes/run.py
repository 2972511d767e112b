"""Runs a scan off the window's thread."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from detector_app.cancel import CancelToken
from detector_app.engine.check import Engine
from detector_app.engine.service import Service
from detector_app.gui.worker import Job, Post, Worker
from detector_app.llm.endpoint import Endpoint
from detector_app.scans.alike import alike_pairs
from detector_app.scans.model import Pair, Plan, Row, Scan
from detector_app.scans.pace import Control, Pause
from detector_app.scans.scanner import Preview, Scanner
from detector_app.scans.store import Store

_PROGRESS_SECONDS = 0.05


def thinned(post: Post) -> Callable[[Any], None]:
    """For progress, of which a thousand quick steps would queue up ahead of the teacher's clicks. A start is kept."""
    last = 0.0

    def sometimes(progress: Any) -> None:
        nonlocal last
        if progress.done == 0 or time.monotonic() - last > _PROGRESS_SECONDS:
            last = time.monotonic()
            post(progress)

    return sometimes


@dataclass(frozen=True)
class Snapshot:
    """A scan as it is stored. `pairs` is None until they have been looked for."""

    scan: Scan
    rows: list[Row]
    pairs: tuple[Pair, ...] | None


@dataclass(frozen=True)
class Question:
    """The run has stopped, to show what it would send."""

    endpoint: Endpoint
    preview: Preview


class Run:
    """Its worker tells of a new `Scan`, a `Snapshot`, a `Question`, a checked `Row`, or `ScanProgress`."""

    def __init__(self, store: Store, engine: Engine, service: Service) -> None:
        self._store, self._engine, self._service = store, engine, service
        self.worker, self.pause = Worker(), Pause()
        self._turn = threading.Lock()

    def load(self, scan: int) -> None:
        self.start(lambda cancel, post: post(self._snapshot(scan)))

    def read(self, scan: int, endpoint: Endpoint | None, new_plan: Plan | None) -> None:
        """Sends nothing: it goes on to check the essays only where there is nothing to ask about."""

        def job(cancel: CancelToken, post: Post) -> None:
            if new_plan:
                self._store.change(scan, new_plan)
                self._store.set_due(scan, [work.row for work in self._store.work(scan)])
            scanner = Scanner(self._store, self._engine, scan, Control(cancel, thinned(post), self.pause))
            post(self._snapshot(scan))
            scanner.read()
            post(self._snapshot(scan))
            if endpoint and (preview := scanner.preview(endpoint)).outgoing:
                post(Question(endpoint, preview))
            else:
                self._check(scan, None, cancel, post)

        self.start(job)

    def check(self, scan: int, endpoint: Endpoint | None) -> None:
        """After a `Question`. The files are not read again, so what is sent is what was shown."""
        self.start(partial(self._check, scan, endpoint))

    def start(self, job: Job) -> None:
        """A job waits until the cancelled one before it has stored its last row."""

        def in_turn(cancel: CancelToken, post: Post) -> None:
            with self._turn:
                cancel.check()
                job(cancel, post)

        self.worker.cancel()
        self.pause.resume()
        self.worker.start(in_turn)

    def _check(self, scan: int, endpoint: Endpoint | None, cancel: CancelToken, post: Post) -> None:
        control = Control(cancel, thinned(post), self.pause)
        client = self._service.client(endpoint) if endpoint else None
        before = {row.key: row for row in self._store.rows(scan)}
        for row in Scanner(self._store, self._engine, scan, control).check(client):
            if row != before.get(row.key):
                post(row)
        alike_pairs(self._store, self._engine.models, scan, control)
        post(self._snapshot(scan))

    def _snapshot(self, scan: int) -> Snapshot:
        return Snapshot(self._store.scan(scan), self._store.rows(scan), self._store.pairs(scan))
