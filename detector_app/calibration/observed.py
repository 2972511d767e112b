"""A labelled text's measurements, and the parts of a profile that follow directly from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from detector_app.signals.base import Measurement
from detector_app.signals.regeneration import Regeneration
from detector_app.signals.style import Style, essay_score
from detector_app.verdict.profile import Cloud, CloudPoint
from detector_app.verdict.thresholds import conformal_threshold

_PASSAGE_RATE = 0.06
_NOVELTY_RATE = 0.003
_CLOUD_SIZE = 150


@dataclass(frozen=True)
class Observed:
    """`style` is from a head that was not trained on this text."""

    llm: bool
    length: int
    style: Style
    others: tuple[Measurement, ...] = ()

    @property
    def values(self) -> dict[str, float]:
        return {one.key: one.value for one in (self.style, *self.others)}

    @property
    def heights(self) -> dict[str, float]:
        """What the scatter may plot upwards, by key."""
        rewritten = {one.key: one.mean.first for one in self.others if isinstance(one, Regeneration)}
        return {self.style.key: self.style.value} | rewritten


def shortened(style: Style, length: int, shortest: float, longest: float, seed: str) -> Style:
    """An essay that is too long for a band gives a run of its passages instead."""
    scores = style.by_passage
    if length >= longest:
        random = Random(f"{seed}:{shortest}")
        count = max(1, round(len(scores) * random.uniform(shortest, longest) / length))
        start = random.randrange(len(scores) - count + 1)
        scores = scores[start : start + count]
    return replace(style, value=essay_score(np.array(scores)), by_passage=scores)


def passage_threshold(people: Sequence[Style]) -> float:
    return round(conformal_threshold([score for style in people for score in style.by_passage], _PASSAGE_RATE), 3)


def max_novelty(people: Sequence[Style]) -> float:
    return round(conformal_threshold([style.novelty for style in people], _NOVELTY_RATE), 3)


def cloud(x_key: str, y_key: str, texts: Sequence[tuple[bool, float, float]]) -> Cloud:
    """A sample of the texts, each given as whether a model wrote it, and its place."""
    points = []
    for llm in (False, True):
        own = [(x, y) for label, x, y in texts if label == llm]
        for x, y in Random(0).sample(own, min(len(own), _CLOUD_SIZE)):
            points.append(CloudPoint(llm=llm, x=round(x, 2), y=round(y, 3)))
    return Cloud(x_key=x_key, y_key=y_key, points=tuple(points))
