"""The passages that the style head learns from, with their features."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from detector_app.lab.augment import roughened
from detector_app.lab.cache import CachedModels
from detector_app.lab.splits import Item
from detector_app.models.inference import Floats, Ids
from detector_app.models.registry import XLMR
from detector_app.signals.style import Style, summarise
from detector_app.signals.style_head import BUCKETS, StyleHead, gram_buckets, plain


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
    def essay_features(self) -> Floats:
        return np.array([self.features[self.passages_of(index)].mean(0) for index in range(len(self.items))])

    @cached_property
    def grams(self) -> Any:
        """A sparse matrix, scaled as `StyleHead.scores` scales a passage's n-grams."""
        counts = np.array([len(buckets) for buckets in self.buckets])
        parts = (np.repeat(counts**-0.5, counts), np.concatenate(self.buckets), np.concatenate([[0], counts.cumsum()]))
        return sparse.csr_matrix(parts, shape=(len(counts), BUCKETS))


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
