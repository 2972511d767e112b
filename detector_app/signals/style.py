"""Style: how much each passage reads like a model's, by a head trained on people's texts and their mirrors."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from detector_app.cancel import CancelToken
from detector_app.models.inference import EncoderScorer, Floats, Ids
from detector_app.models.registry import XLMR
from detector_app.models.sessions import in_parallel
from detector_app.signals.base import Measurement, Signal
from detector_app.signals.style_head import StyleHead, gram_buckets, plain, pooled
from detector_app.text.essay import Essay

Progress = Callable[[int, int], None]

SUBSTANTIAL_SHARE = 1 / 3
_PART_PENALTY = 0.5


@dataclass(frozen=True)
class Style(Measurement):
    by_passage: tuple[float, ...]
    novelty: float
    """How far the essay is from the nearest kind of writing that the head was trained on."""


def key(head: StyleHead) -> str:
    return f"{Signal.STYLE}:{head.fingerprint}"


def essay_score(passage_scores: Floats) -> float:
    """The best mean of a run of passages that makes up a substantial part of the essay.

    A shorter run scores high by chance more easily than the whole, and is marked down for it.
    """
    count = len(passage_scores)
    totals = np.concatenate([[0], np.cumsum(passage_scores)])
    shortest = min(count, max(2, int(np.ceil(count * SUBSTANTIAL_SHARE))))
    return max(
        float((totals[run:] - totals[:-run]).max() / run - _PART_PENALTY * np.sqrt(1 / run - 1 / count))
        for run in range(shortest, count + 1)
    )


def summarise(head: StyleHead, model: str, features: Floats, buckets: Sequence[Ids]) -> Style:
    """The essay scores as the family of writing that it is most like."""
    families = head.scores(features, buckets).T
    value, scores = max((essay_score(scores), tuple(scores.tolist())) for scores in families)
    return Style(Signal.STYLE, value, model, key(head), scores, head.novelty(features.mean(0)))


def features(
    essay: Essay, encoder: EncoderScorer, cancel: CancelToken, progress: Progress = lambda done, total: None
) -> Floats:
    """Each passage's `pooled` states."""
    found = []
    for passage in in_parallel(lambda passage: pooled(encoder.states(plain(passage.text))), essay.passages, cancel):
        found.append(passage)
        progress(len(found), len(essay.passages))
    return np.array(found)


def of_features(essay: Essay, head: StyleHead, features: Floats) -> Style:
    buckets = [gram_buckets(plain(passage.text), essay.language) for passage in essay.passages]
    return summarise(head, XLMR.name, features, buckets)


def measure(
    essay: Essay,
    encoder: EncoderScorer,
    head: StyleHead,
    cancel: CancelToken,
    progress: Progress = lambda done, total: None,
) -> Style:
    return of_features(essay, head, features(essay, encoder, cancel, progress))
