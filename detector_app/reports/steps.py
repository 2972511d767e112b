"""Going through a report's rows so that it can be watched and cancelled."""

from collections.abc import Callable, Iterator, Sequence

from detector_app.cancel import CancelToken
from detector_app.scans.model import Row

Report = Callable[[int, int], None]
"""Takes how many rows are done, and of how many."""


def watched(rows: Sequence[Row], cancel: CancelToken | None, report: Report | None) -> Iterator[Row]:
    cancel, report = cancel or CancelToken(), report or (lambda done, total: None)
    report(0, len(rows))
    for done, row in enumerate(rows, 1):
        cancel.check()
        yield row
        report(done, len(rows))
