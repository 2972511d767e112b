"""Trains the shipped head, and the heads that each leave one fold of sources out."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from detector_app.lab.examples import Examples
from detector_app.lab.fitting import fit_head
from detector_app.lab.splits import FOLDS, Item
from detector_app.models.inference import Floats
from detector_app.signals.style import Style
from detector_app.signals.style_head import StyleHead
from detector_app.verdict.thresholds import threshold

_ALIGNED_AT = (0.01, 0.04)


@dataclass(frozen=True)
class Training:
    """Puts the families on one scale: few left-out people's essays score above 0, and 1 is their passages' spread."""

    examples: Examples
    fold_heads: tuple[StyleHead, ...]
    zero: Floats
    unit: Floats

    def head(self, trains: Callable[[Item], bool] = lambda item: True) -> StyleHead:
        return self._aligned(fit_head(self.examples, trains))

    def left_out_heads(self) -> list[StyleHead]:
        return [self._aligned(head) for head in self.fold_heads]

    def left_out_styles(self) -> list[Style]:
        """For each item, from the head that never saw its fold."""
        heads = self.left_out_heads()
        return [self.examples.style(heads[item.fold], index) for index, item in enumerate(self.examples.items)]

    def _aligned(self, head: StyleHead) -> StyleHead:
        unit = self.unit
        return replace(head, probe=head.probe / unit, grams=head.grams / unit, bias=(head.bias - self.zero) / unit)


def cross_train(examples: Examples, gram_share: float | None = None) -> Training:
    def without(fold: int) -> StyleHead:
        return fit_head(examples, lambda item: item.fold != fold, gram_share)

    heads = tuple(map(without, range(FOLDS)))
    essays, passages = defaultdict(list), []
    for index, item in enumerate(examples.items):
        if item.record.label == "human":
            passages.append(examples.scores(heads[item.fold], index))
            essays[item.source].append(passages[-1].mean(0))
    zero = [
        threshold({source: [mean[family] for mean in means] for source, means in essays.items()}, _ALIGNED_AT)
        for family in range(len(heads[0].bias))
    ]
    return Training(examples, heads, np.array(zero), np.concatenate(passages).std(0))
