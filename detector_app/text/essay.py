"""An essay, prepared for the signals."""

from dataclasses import dataclass

from detector_app.errors import AppError
from detector_app.text import segments
from detector_app.text.language import detect_language, is_prose
from detector_app.text.normalise import Disguises, Normalised, normalise
from detector_app.text.spans import Span

MAX_CHARACTERS = 1_000_000
"""About 400 pages."""


@dataclass(frozen=True)
class Passage:
    """A few sentences. `text` is normalised and begins at `offset` in the normalised essay."""

    text: str
    offset: int
    span: Span


@dataclass(frozen=True)
class Essay:
    """Every `Span` here counts code points in `original`."""

    original: str
    normalised: Normalised
    language: str
    passages: tuple[Passage, ...]
    left_out: tuple[Span, ...]
    disguises: Disguises

    def locate(self, passage: Passage, inside: Span) -> Span:
        """The place in the original of a part of a passage."""
        return self.normalised.original(Span(passage.offset + inside.start, passage.offset + inside.end))

    @property
    def length(self) -> int:
        """Of the prose, with a repeated sentence counted once: characters for Korean, else words."""
        unique = {s.of(p.text).replace(",", "") for p in self.passages for s in segments.sentences(p.text)}
        return sum(len(s) + 1 if self.language == "ko" else len(s.split()) for s in unique)


def prepare(original: str) -> Essay:
    if len(original) > MAX_CHARACTERS:
        raise AppError("too_large")
    normalised, disguises = normalise(original)
    language = detect_language(normalised.text)
    passages, left_out = [], []
    for span in segments.passages(normalised.text):
        text = span.of(normalised.text)
        if is_prose(text, language):
            passages.append(Passage(text, span.start, normalised.original(span)))
        else:
            left_out.append(normalised.original(span))
    return Essay(original, normalised, language, tuple(passages), tuple(left_out), disguises)
