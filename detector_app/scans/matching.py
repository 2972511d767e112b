"""Finds again, in a new reading, the rows of the last one, so that no note moves to another student."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from detector_app.errors import AppError
from detector_app.scans.model import UNKNOWN_SOURCE, Source


@dataclass(frozen=True)
class Entry:
    """An essay as read: the digest of its text, or else the error."""

    source: Source
    digest: str | None
    error: AppError | None = None


# From the surest to the least sure; None where a rule does not apply.
_RULES: tuple[Callable[[Entry], Hashable], ...] = (
    lambda entry: (entry.source.id, entry.source.cell, entry.digest),
    # A sheet was sorted.
    lambda entry: entry.digest and (entry.source.place, entry.source.cell, entry.digest),
    # A file or a cell was edited.
    lambda entry: (entry.source.id, entry.source.cell),
    # Both.
    lambda entry: (entry.source.place, entry.source.cell) if entry.source.cell else None,
    # A file was renamed or moved.
    lambda entry: entry.digest and (entry.source.student.name, entry.digest),
)


def match(old: Sequence[Entry], new: Sequence[Entry]) -> dict[int, int]:
    """For each new entry that has one, the index of the old entry that it continues."""
    matches: dict[int, int] = {}
    for rule in _RULES:
        taken = set(matches.values())
        free: defaultdict[Hashable, deque[int]] = defaultdict(deque)
        for index, entry in enumerate(old):
            if index not in taken and entry.source != UNKNOWN_SOURCE and (mark := rule(entry)):
                free[mark].append(index)
        for index, entry in enumerate(new):
            if index not in matches and (waiting := free.get(rule(entry))):
                matches[index] = waiting.popleft()
    unknown = {entry.digest: index for index, entry in enumerate(old) if entry.source == UNKNOWN_SOURCE}
    for index, entry in enumerate(new):
        if index not in matches and entry.digest and entry.digest in unknown:
            matches[index] = unknown.pop(entry.digest)
    return matches
