"""Cooperative cancellation: long work checks a token between batches."""

import threading


class Cancelled(Exception):
    """The user stopped the work."""


class CancelToken:
    """Set from any thread; seen by the work at its next check."""

    def __init__(self) -> None:
        self._event = threading.Event()

    def cancel(self) -> None:
        self._event.set()

    @property
    def cancelled(self) -> bool:
        return self._event.is_set()

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled
