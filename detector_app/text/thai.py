"""Thai has no spaces between words and no full stops: a space ends a sentence or a clause."""

from collections.abc import Iterator
from functools import cache

import budoux
import regex

from detector_app.text.spans import Span

_THAI = regex.compile(r"\p{Thai}")
_LETTER = regex.compile(r"[\p{L}\p{M}]")
# Before a mark or a vowel that follows its consonant, after one that leads it, and anywhere away from Thai letters.
_NO_BREAK = regex.compile(r"(?=[\p{M}ะาำๅๆฯ\p{P}])|(?<=[เ-ไ\p{Ps}])|(?<!\p{Thai})(?!\p{Thai})")
_BREAK_BETWEEN_CLAUSES = regex.compile(r"(?<=[!?]) |(?<=[ก-๎]) (?=[ก-ฮเ-ไ])")
_SHORTEST_SENTENCE = 60


def is_thai(text: str) -> bool:
    return bool(_THAI.search(text)) and 2 * len(_THAI.findall(text)) > len(_LETTER.findall(text))


def words(text: str) -> Iterator[Span]:
    """By BudouX's model, within each run that has no space."""
    for run in regex.finditer(r"\S+", text):
        start = end = run.start()
        for piece in _parser().parse(run[0]):
            end += len(piece)
            if end == run.end() or not _NO_BREAK.match(text, end):
                yield Span(start, end)
                start = end


def ends_sentence(text: str, end: int, length: int) -> bool:
    """Names and items of a list are set off by spaces too, so a sentence must first have some `length`."""
    return length >= _SHORTEST_SENTENCE and bool(_BREAK_BETWEEN_CLAUSES.match(text, end))


@cache
def _parser() -> budoux.Parser:
    return budoux.load_default_thai_parser()
