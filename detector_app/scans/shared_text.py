"""Finds the text that a class was handed, such as an instruction sheet, and tells it from a copied essay."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Set
from itertools import pairwise

import numpy as np
import regex

from detector_app.scans.overlap import grams, letters, share_within
from detector_app.text import segments
from detector_app.text.essay import prepare

FEWEST_FILES = 5
PASSES = 2
_SHORTEST_SENTENCE = 20
_LEAST_OWN_TEXT = 120
"""About two sentences: more than a name line and a title."""
_REWORDED = 0.35
"""A sentence with this share of its wording in the common text is that text, retouched."""

_Sentence = tuple[str, list[str]]
"""With its lines, where it runs over several: a last instruction with no full stop runs into the essay."""


def shared_sentences(texts: Callable[[], Iterable[str]], assignment: str = "") -> tuple[str, ...]:
    """`texts` is read up to `PASSES` times, so that the essays need not be held in memory.

    A sheet and an essay that most of the class copied are both in most files. But a sheet comes with the student's
    own text, so only the files that have some get a say.
    """
    common = _common(_sentences(text, assignment) for text in texts())
    if not common:
        return ()
    wording = {gram for key in common for gram in grams(key)}
    votes: Counter[str] = Counter()
    voters, bare = 0, []
    for text in texts():
        sentences = _sentences(text, assignment)
        found = _keyed(sentences).keys() & common.keys()
        if _has_own_text(sentences, wording):
            votes.update(found)
            voters += 1
        elif found:
            bare.append(frozenset(found))
    shared = {key for key in common if 2 * votes[key] > voters}
    # If that is all that most files have, it is the essay, to which a few have added.
    if sum(found <= shared for found in bare) > voters:
        return ()
    return tuple(_without_parts([common[key] for key in common if key in shared]))


def _sentences(text: str, assignment: str) -> list[_Sentence]:
    prose = prepare(text, (assignment,)).normalised
    breaks = np.searchsorted(prose.starts, [match.start() for match in regex.finditer(r"[\r\n]+", text)])
    sentences = []
    for span in segments.sentences(prose.text):
        first, last = np.searchsorted(breaks, [span.start + 1, span.end])
        edges = [span.start, *breaks[first:last], span.end] if first < last else []
        sentences.append((span.of(prose.text), [prose.text[start:end].strip() for start, end in pairwise(edges)]))
    return sentences


def _keyed(sentences: list[_Sentence]) -> dict[str, str]:
    pieces = ((letters(piece), piece) for sentence, lines in sentences for piece in (sentence, *lines))
    return {key: piece for key, piece in pieces if segments.size(key) >= _SHORTEST_SENTENCE}


def _common(files: Iterable[list[_Sentence]]) -> dict[str, str]:
    """What most files have, by its letters."""
    counts: Counter[int] = Counter()
    frequent, total = {}, 0
    for sentences in files:
        total += bool(sentences)
        for key, piece in _keyed(sentences).items():
            counts[hash(key)] += 1
            if counts[hash(key)] == FEWEST_FILES:
                frequent[key] = piece
    return {key: piece for key, piece in frequent.items() if 2 * counts[hash(key)] > total}


def _has_own_text(sentences: list[_Sentence], common: Set[bytes]) -> bool:
    own = (sentence for sentence, _ in sentences if share_within(grams(sentence), common) < _REWORDED)
    return sum(map(segments.size, own)) >= _LEAST_OWN_TEXT


def _without_parts(pieces: list[str]) -> Iterator[str]:
    """A sentence's lines follow it, and need not be shown again."""
    whole = ""
    for piece in pieces:
        if letters(piece) not in whole:
            whole = letters(piece)
            yield piece
