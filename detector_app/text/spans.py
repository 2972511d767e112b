"""Ranges of text."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Span:
    """Code points `start` to `end`, the end left out."""

    start: int
    end: int

    def of(self, text: str) -> str:
        return text[self.start : self.end]
