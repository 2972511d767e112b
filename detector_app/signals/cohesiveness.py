"""TOCSIN's token cohesiveness: how much harder each word is to restore once it is deleted."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean

from detector_app.cancel import CancelToken
from detector_app.models.inference import Floats, Scorer
from detector_app.models.sessions import in_parallel
from detector_app.signals.base import Measurement, Signal
from detector_app.text.essay import Essay
from detector_app.text.segments import words
from detector_app.text.spans import Span

PASSES = 8
"""Pass r deletes every eighth word from word r on: far enough apart to hardly affect each other."""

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


def key(scorer: Scorer) -> str:
    return f"{Signal.COHESIVENESS}:{scorer.fingerprint}"


def pass_drops(scorer: Scorer, text: str, number: int) -> Floats:
    spans = words(text)
    return scorer.drops(text, spans, range(number, len(spans), PASSES))


def sample(passages: Sequence[str]) -> list[tuple[str, int]]:
    """A pass over one passage in each stretch of the essay, seeded by the wording."""
    random = Random(zlib.crc32(" ".join(passages).replace(",", "").encode()))
    count = min(len(passages), max(2, len(passages) // _PASSAGES_PER_SAMPLE))
    edges = [len(passages) * i // count for i in range(count + 1)]
    chosen = [random.choice(passages[edges[i] : edges[i + 1]]) for i in range(count)]
    return [(text, random.randrange(min(PASSES, len(words(text))))) for text in chosen]


def token_cohesiveness(scorer: Scorer, passages: Sequence[str], cancel: CancelToken) -> float:
    """The mean drop of the sampled words."""
    passes = in_parallel(lambda job: pass_drops(scorer, *job), sample(passages), cancel)
    return fmean(drop for drops in passes for drop in drops)


def measure(essay: Essay, scorer: Scorer, cancel: CancelToken) -> Measurement:
    value = token_cohesiveness(scorer, [passage.text for passage in essay.passages], cancel)
    return Measurement(Signal.COHESIVENESS, value, scorer.spec.name, key(scorer))


def every_drop(essay: Essay, scorer: Scorer, cancel: CancelToken, progress: Callable[[int, int], None]) -> Drops:
    jobs = [(passage.text, number) for passage in essay.passages for number in range(PASSES)]
    passes = []
    for drops in in_parallel(lambda job: pass_drops(scorer, *job), jobs, cancel):
        passes.append(drops)
        progress(len(passes), len(jobs))
    return Drops(
        scorer.spec.name,
        tuple(
            tuple(
                WordDrop(essay.locate(passage, span), float(passes[p * PASSES + w % PASSES][w // PASSES]))
                for w, span in enumerate(words(passage.text))
            )
            for p, passage in enumerate(essay.passages)
        ),
    )
