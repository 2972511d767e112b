"""TOCSIN's token cohesiveness: how much harder each word is to restore once it is deleted."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from random import Random
from statistics import fmean

import numpy as np

from detector_app.cancel import CancelToken
from detector_app.models.inference import Floats, Scorer
from detector_app.models.sessions import in_parallel
from detector_app.signals.base import Measurement, Signal
from detector_app.text.essay import Essay, Passage
from detector_app.text.segments import words
from detector_app.text.spans import Span

_STRIDE = 8
"""The verdict's sample deletes every eighth word of a passage at once."""

_PASSAGES_PER_SAMPLE = 4


@dataclass(frozen=True)
class WordDrop:
    span: Span
    drop: float


@dataclass(frozen=True)
class Drops:
    """Every word's drop, passage by passage."""

    model: str
    by_passage: tuple[tuple[WordDrop, ...], ...]

    @property
    def words(self) -> list[WordDrop]:
        return [word for passage in self.by_passage for word in passage]

    def around(self, cohesiveness: float) -> list[float]:
        """Each passage's mean, on the scale of the essay's `cohesiveness`, for which words were deleted together."""
        shift = cohesiveness - fmean(word.drop for word in self.words)
        return [shift + fmean(word.drop for word in passage) for passage in self.by_passage]


def key(scorer: Scorer) -> str:
    return f"{Signal.COHESIVENESS}:{scorer.fingerprint}"


def _sampled_drops(scorer: Scorer, text: str, first: int) -> Floats:
    spans = words(text)
    return scorer.drops(text, spans, range(first, len(spans), _STRIDE))


def sample(passages: Sequence[str]) -> list[tuple[str, int]]:
    """A pass over one passage in each stretch of the essay, seeded by the wording."""
    random = Random(zlib.crc32(" ".join(passages).replace(",", "").encode()))
    count = min(len(passages), max(2, len(passages) // _PASSAGES_PER_SAMPLE))
    edges = [len(passages) * i // count for i in range(count + 1)]
    chosen = [random.choice(passages[edges[i] : edges[i + 1]]) for i in range(count)]
    return [(text, random.randrange(min(_STRIDE, len(words(text))))) for text in chosen]


def token_cohesiveness(scorer: Scorer, passages: Sequence[str], cancel: CancelToken) -> float:
    """The mean drop of the sampled words."""
    passes = in_parallel(lambda job: _sampled_drops(scorer, *job), sample(passages), cancel)
    return fmean(drop for drops in passes for drop in drops)


def measure(essay: Essay, scorer: Scorer, cancel: CancelToken) -> Measurement:
    value = token_cohesiveness(scorer, [passage.text for passage in essay.passages], cancel)
    return Measurement(Signal.COHESIVENESS, value, scorer.spec.name, key(scorer))


def every_drop(essay: Essay, scorer: Scorer, cancel: CancelToken, progress: Callable[[int, int], None]) -> Drops:
    spans = {passage.text: words(passage.text) for passage in essay.passages}
    drops = {text: np.zeros(len(own)) for text, own in spans.items()}
    # The longest go first, so that the cores finish together.
    jobs = list(product(sorted(spans, key=len, reverse=True), range(scorer.passes)))
    found = in_parallel(lambda job: scorer.lone_drops(job[0], spans[job[0]], job[1]), jobs, cancel)
    for done, ((text, number), values) in enumerate(zip(jobs, found, strict=True), 1):
        drops[text][number :: scorer.passes] = values
        progress(done, len(jobs))

    def located(passage: Passage) -> tuple[WordDrop, ...]:
        places = (essay.locate(passage, span) for span in spans[passage.text])
        return tuple(map(WordDrop, places, drops[passage.text].tolist()))

    return Drops(scorer.spec.name, tuple(map(located, essay.passages)))
