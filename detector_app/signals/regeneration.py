"""SimLLM: how little a rewrite changes the text, against how little a second rewrite changes the first."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from detector_app.cancel import CancelToken
from detector_app.llm.generate import Rewrite
from detector_app.models.inference import Scorer
from detector_app.models.sessions import in_parallel
from detector_app.signals.base import Measurement, Missing, Signal
from detector_app.text.normalise import normalise


@dataclass(frozen=True)
class Similarities:
    """Paper 1's two regeneration scores for one passage."""

    first: float
    second: float


@dataclass(frozen=True)
class Regeneration(Measurement):
    by_passage: tuple[Similarities | None, ...]
    mean: Similarities


def key(scorer: Scorer) -> str:
    return f"{Signal.REGENERATION}:{scorer.fingerprint}"


def similarities(scorer: Scorer, rewrite: Rewrite) -> Similarities:
    source, first, second = (normalise(text)[0].text for text in (rewrite.source, rewrite.first, rewrite.second))
    return Similarities(scorer.similarity(source, first), scorer.similarity(first, second))


def similarity_gap(scores: Similarities) -> float:
    """Near zero for a text that is already what the model would write; negative for most people's."""
    return scores.first - scores.second


def measure(rewrites: Sequence[Rewrite | None], scorer: Scorer, cancel: CancelToken) -> Regeneration | Missing:
    """`rewrites` has one entry for each passage. Most must be there for the value to speak for the essay."""
    if 2 * sum(rewrite is not None for rewrite in rewrites) <= len(rewrites):
        return Missing(Signal.REGENERATION, "no_reply")
    scores = tuple(in_parallel(lambda rewrite: similarities(scorer, rewrite) if rewrite else None, rewrites, cancel))
    mean = Similarities(fmean(s.first for s in scores if s), fmean(s.second for s in scores if s))
    return Regeneration(Signal.REGENERATION, similarity_gap(mean), scorer.spec.name, key(scorer), scores, mean)
