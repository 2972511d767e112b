"""How far a scan has come, and pausing it."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import StrEnum

from detector_app.cancel import CancelToken

_POLL_SECONDS = 0.1


class Phase(StrEnum):
    READING = "reading"
    SHARED = "shared"
    MASKING = "masking"
    CHECKING = "checking"
    COMPARING = "comparing"


@dataclass(frozen=True)
class ScanProgress:
    """`total` is 0 while reading. While checking, it counts only the essays that this run has to do."""

    phase: Phase
    done: int
    total: int = 0
    seconds_left: float | None = None


class Pause:
    """Set from any thread. It takes hold after the essay in hand."""

    def __init__(self) -> None:
        self._running = threading.Event()
        self._running.set()

    def pause(self) -> None:
        self._running.clear()

    def resume(self) -> None:
        self._running.set()

    def wait(self, cancel: CancelToken) -> None:
        while not self._running.wait(_POLL_SECONDS):
            cancel.check()
        cancel.check()


@dataclass(frozen=True)
class Control:
    """Joins a run to whoever watches it."""

    cancel: CancelToken = field(default_factory=CancelToken)
    report: Callable[[ScanProgress], None] = lambda progress: None
    pause: Pause = field(default_factory=Pause)

    def between_essays(self) -> None:
        """Waits while paused. Raises `Cancelled`."""
        self.pause.wait(self.cancel)


class Pace:
    """Reports the time left, from the sizes of the essays to do and the time spent working on those done."""

    def __init__(self, phase: Phase, sizes: Sequence[int], control: Control) -> None:
        self._phase, self._sizes, self._control = phase, sizes, control
        self._done, self._left = 0, sum(sizes)
        self._timed_size, self._timed_seconds = 0, 0.0
        control.report(ScanProgress(phase, 0, len(sizes)))

    @contextmanager
    def essay(self) -> Iterator[None]:
        self._control.between_essays()
        start = time.monotonic()
        yield
        size = self._sizes[self._done]
        if self._done:  # The first one's time is mostly that of loading the models.
            self._timed_size += size
            self._timed_seconds += time.monotonic() - start
        self._done += 1
        self._left -= size
        seconds = self._left * self._timed_seconds / self._timed_size if self._timed_size else None
        self._control.report(ScanProgress(self._phase, self._done, len(self._sizes), seconds))
