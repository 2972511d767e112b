"""Ranges of text."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Span:
    """Code points `start` to `end`, the end left out."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]


def merged(spans: Iterable[Span]) -> list[Span]:
    """In order, with those that overlap joined."""
    joined: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if joined and span.start <= joined[-1].end:
            joined[-1] = Span(joined[-1].start, max(span.end, joined[-1].end))
        else:
            joined.append(span)
    return joined


def without(span: Span, holes: Sequence[Span]) -> Iterator[Span]:
    """What is left of `span`. The holes are `merged`."""
    start, index = span.start, bisect_right(holes, span.start, key=lambda hole: hole.end)
    while index < len(holes) and holes[index].start < span.end:
        if start < holes[index].start:
            yield Span(start, holes[index].start)
        start, index = holes[index].end, index + 1
    if start < span.end:
        yield Span(start, span.end)


def blanked(text: str, holes: Sequence[Span]) -> str:
    """Spaces in place of the `merged` holes, so that every offset stays."""
    pieces, done = [], 0
    for hole in holes:
        pieces += [text[done : hole.start], " " * (hole.end - hole.start)]
        done = hole.end
    return "".join([*pieces, text[done:]])
