"""An essay, prepared for the signals."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from detector_app.documents.limits import MAX_CHARACTERS, check_limit
from detector_app.text import segments
from detector_app.text.language import detect_language, is_prose
from detector_app.text.normalise import Disguises, Normalised, normalise
from detector_app.text.own_prose import apparatus, repeated
from detector_app.text.spans import Span, blanked, merged


@dataclass(frozen=True)
class Passage:
    """A few sentences. `text` is normalised and begins at `offset` in the normalised essay."""

    text: str
    offset: int
    span: Span


@dataclass(frozen=True)
class Essay:
    """Every `Span` here counts code points in `original`. One that is left out may lie inside a passage's."""

    original: str
    normalised: Normalised
    language: str
    passages: tuple[Passage, ...]
    left_out: tuple[Span, ...]
    disguises: Disguises

    def locate(self, passage: Passage, inside: Span) -> Span:
        """The place in the original of a part of a passage."""
        return self.normalised.original(Span(passage.offset + inside.start, passage.offset + inside.end))

    @cached_property
    def length(self) -> int:
        """Of the prose, with a repeated sentence counted once: characters for Korean, else words."""
        unique = {s.of(p.text).replace(",", "") for p in self.passages for s in segments.sentences(p.text)}
        return sum(len(s) + 1 if self.language == "ko" else segments.word_count(s) for s in unique)


def prepare(original: str, set_text: Sequence[str] = ()) -> Essay:
    """The sentences of `set_text` are left out wherever the essay repeats them."""
    check_limit(len(original), MAX_CHARACTERS)
    whole, disguises = normalise(original)
    left_out = merged([*apparatus(original, whole), *repeated(whole, set_text)])
    normalised = normalise(blanked(original, left_out))[0] if left_out else whole
    language = detect_language(normalised.text)
    passages = []
    for span in segments.passages(normalised.text):
        text = span.of(normalised.text)
        if is_prose(text, language):
            passages.append(Passage(text, span.start, normalised.original(span)))
        else:
            left_out.append(normalised.original(span))
    return Essay(original, normalised, language, tuple(passages), tuple(merged(left_out)), disguises)
