"""Cuts normalised text into words, sentences and passages. Line breaks and commas play no part."""

import regex

from detector_app.text import thai
from detector_app.text.spans import Span

PASSAGE_SIZE = 260
"""A passage ends with the sentence that brings it to this `size`: about 70 English words, 190 Korean characters."""

_LONGEST_SENTENCE = 400
_WORD = regex.compile(r"\S{1,40}")
_SENTENCE_END = regex.compile(r"""[.!?。]["')\]」』,]*$""")
_ABBREVIATION = regex.compile(r"\(?(?:Mrs?|Ms|Dr|Prof|St|vs|al|pp?|e\.g|i\.e|(?:[A-Z]\.)*[A-Z])\.,?")
_WIDE = regex.compile(r"[\p{Hangul}\p{Han}]")


def size(text: str) -> int:
    """Length in Latin letters, so that it means the same in both languages: a syllable counts as two."""
    return len(text) - text.count(" ") - text.count(",") + len(_WIDE.findall(text))


def words(text: str) -> list[Span]:
    if thai.is_thai(text):
        return [
            Span(*match.span()) for word in thai.words(text) for match in _WORD.finditer(text, word.start, word.end)
        ]
    return [Span(*match.span()) for match in _WORD.finditer(text)]


def word_count(text: str) -> int:
    return len(words(text) if thai.is_thai(text) else text.split())


def sentences(text: str) -> list[Span]:
    """A run of words with no full stop is cut once it is longer than any usual sentence."""
    found: list[Span] = []
    start, length, in_thai = None, 0, thai.is_thai(text)
    for span in words(text):
        word = span.of(text)
        start = span.start if start is None else start
        length += size(word)
        ends = thai.ends_sentence(text, span.end, length) if in_thai else _ends_sentence(word)
        if ends or length >= _LONGEST_SENTENCE:
            found.append(Span(start, span.end))
            start, length = None, 0
    return found if start is None else [*found, Span(start, len(text))]


def _ends_sentence(word: str) -> bool:
    return bool(_SENTENCE_END.search(word)) and not _ABBREVIATION.fullmatch(word)


def passages(text: str) -> list[Span]:
    """Runs of whole sentences that cover the text. A short remainder joins the last one."""
    found: list[Span] = []
    length = PASSAGE_SIZE
    for sentence in sentences(text):
        if length >= PASSAGE_SIZE:
            found.append(sentence)
            length = 0
        found[-1] = Span(found[-1].start, sentence.end)
        length += size(sentence.of(text))
    if len(found) > 1 and length < PASSAGE_SIZE * 0.6:
        found[-2:] = [Span(found[-2].start, found[-1].end)]
    return found
