"""The passages that the style head learns from, with their features."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from detector_app.calibration.probe import damped
from detector_app.lab.augment import roughened
from detector_app.lab.cache import CachedModels
from detector_app.lab.splits import Item
from detector_app.models.inference import Floats, Ids
from detector_app.models.registry import XLMR
from detector_app.signals.style import Style, summarise
from detector_app.signals.style_head import BUCKETS, StyleHead, gram_buckets, plain

_COMMON_GRAM = 0.0015  # An n-gram in fewer of the passages than this tells of the topic, not the writer.


@dataclass(frozen=True)
class Examples:
    """Rows `starts[i]` to `starts[i + 1]` belong to `items[i]`: its passages, then one roughened passage."""

    language: str
    encoder: str
    items: Sequence[Item]
    starts: Ids
    features: Floats
    buckets: Sequence[Ids]

    def passages_of(self, index: int) -> slice:
        return slice(self.starts[index], self.starts[index + 1] - 1)

    def by_row(self, by_item: Any) -> NDArray[Any]:
        return np.repeat(by_item, np.diff(self.starts), axis=0)

    def scores(self, head: StyleHead, index: int) -> Floats:
        rows = self.passages_of(index)
        return head.scores(self.features[rows], self.buckets[rows])

    def style(self, head: StyleHead, index: int) -> Style:
        rows = self.passages_of(index)
        return summarise(head, XLMR.name, self.features[rows], self.buckets[rows])

    @cached_property
    def scale(self) -> tuple[Floats, Floats]:
        """Each feature's centre and spread."""
        return self.features.mean(0), self.features.std(0)

    @cached_property
    def essays(self) -> Floats:
        """Each item's mean features, standardised."""
        means = np.array([self.features[self.passages_of(index)].mean(0) for index in range(len(self.items))])
        standardised: Floats = (means - self.scale[0]) / self.scale[1]
        return standardised

    @cached_property
    def damped(self) -> Floats:
        return damped((self.features - self.scale[0]) / self.scale[1], self.by_row(self.essays))

    @cached_property
    def common_buckets(self) -> Ids:
        return np.flatnonzero(np.bincount(np.concatenate(self.buckets)) >= _COMMON_GRAM * len(self.buckets))

    @cached_property
    def grams(self) -> Any:
        """A sparse matrix of the common n-grams, scaled as `StyleHead.scores` scales a passage's."""
        counts = np.array([len(buckets) for buckets in self.buckets])
        parts = (np.repeat(counts**-0.5, counts), np.concatenate(self.buckets), np.concatenate([[0], counts.cumsum()]))
        return sparse.csr_matrix(parts, shape=(len(counts), BUCKETS))[:, self.common_buckets]


def gather_examples(language: str, items: Sequence[Item], models: CachedModels) -> Examples:
    texts, starts = [], [0]
    for item in items:
        essay = item.record.essay
        texts += [plain(passage.text) for passage in essay.passages]
        texts.append(plain(roughened(essay, Random(item.record.id))))
        starts.append(len(texts))
    buckets = [gram_buckets(text, language) for text in texts]
    encoder = models.encoder().fingerprint
    return Examples(language, encoder, items, np.array(starts), models.style_features(texts), buckets)
