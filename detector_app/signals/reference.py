"""Paper 2's distance from the essay to a model's own answer to the same assignment."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from detector_app.cancel import CancelToken
from detector_app.models.inference import Embedder, Floats, unit
from detector_app.models.sessions import in_parallel
from detector_app.signals.base import Measurement, Missing, Signal
from detector_app.signals.metric import Metric
from detector_app.text.essay import Essay, prepare
from detector_app.text.segments import sentences
from detector_app.text.spans import Span

_PAIRS_SHOWN = 5
_SHORTEST_SHOWN = 20


@dataclass(frozen=True)
class SentencePair:
    """A sentence of the essay and the nearest one in the answer, with their cosine."""

    essay: Span
    answer: Span
    similarity: float


@dataclass(frozen=True)
class Reference(Measurement):
    closest: tuple[SentencePair, ...]


def key(embedder: Embedder, inferred: bool, metric: Metric | None = None) -> str:
    """An assignment inferred from the essay draws the answer towards it, so it has its own calibration."""
    weights = f"{embedder.fingerprint}+{metric.fingerprint}" if metric else embedder.fingerprint
    return f"{Signal.REFERENCE}:{weights}:{'inferred' if inferred else 'given'}"


def if_calibrated(metric: Metric | None, embedder: Embedder, knows: Callable[[str], bool]) -> Metric | None:
    """The trained distance replaces raw MPNet's only under a profile that `knows` its key."""
    return metric if any(knows(key(embedder, inferred, metric)) for inferred in (False, True)) else None


def full_text_embedding(sentence_embeddings: Floats) -> Floats:
    """MPNet reads a few sentences at most, so the whole text is the mean of its sentences."""
    return unit(sentence_embeddings.mean(0))


def mpnet_distance(essay: Floats, answer: Floats) -> float:
    return float(np.linalg.norm(full_text_embedding(essay) - full_text_embedding(answer)))


def sentences_of(essay: Essay) -> tuple[list[str], list[Span]]:
    found = [(passage, span) for passage in essay.passages for span in sentences(passage.text)]
    return [span.of(passage.text) for passage, span in found], [essay.locate(*pair) for pair in found]


def measure(
    essay: Essay,
    answer: str | None,
    inferred: bool,
    embedder: Embedder,
    cancel: CancelToken,
    metric: Metric | None = None,
) -> Reference | Missing:
    """By raw MPNet where there is no `metric`."""
    reference = prepare(answer or "")
    if not reference.passages or reference.language != essay.language:
        return Missing(Signal.REFERENCE, "no_reply")
    (own_texts, own_spans), (answer_texts, answer_spans) = sentences_of(essay), sentences_of(reference)
    own, other = (np.array(list(in_parallel(embedder.embed, texts, cancel))) for texts in (own_texts, answer_texts))
    closest = _closest(own @ other.T, own_spans, answer_spans)
    distance = (metric or mpnet_distance)(own, other)
    return Reference(Signal.REFERENCE, distance, embedder.spec.name, key(embedder, inferred, metric), closest)


def _closest(cosines: Floats, own: Sequence[Span], answer: Sequence[Span]) -> tuple[SentencePair, ...]:
    pairs = [
        SentencePair(span, answer[row.argmax()], float(row.max()))
        for span, row in zip(own, cosines, strict=True)
        if span.end - span.start >= _SHORTEST_SHOWN
    ]
    return tuple(sorted(pairs, key=lambda pair: -pair.similarity)[:_PAIRS_SHOWN])
