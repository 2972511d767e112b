"""How well a distance tells a model's texts from people's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from detector_app.errors import AppError
from detector_app.lab.cache import each
from detector_app.lab.corpus import Record
from detector_app.lab.metric.settings import Setting, Trial
from detector_app.models.inference import Embedder, Floats
from detector_app.signals.reference import sentences_of
from detector_app.text.essay import Essay
from detector_app.verdict.ensemble import Labels, Scores, f1_score, roc_auc, sweep_threshold

Distance = Callable[[Floats, Floats], float]


@dataclass(frozen=True)
class Figures:
    f1: float
    auc: float
    validation_auc: float


def embed_sentences(embedder: Embedder, essay: Essay) -> Floats:
    """The same sentences as a check embeds."""
    return np.array([embedder.embed(sentence) for sentence in sentences_of(essay)[0]])


class Embedded:
    """The records' sentence embeddings."""

    def __init__(self, records: Sequence[Record], embedder: Embedder) -> None:
        unique = {record.id: record for record in records}
        for record in unique.values():
            if not record.essay.passages:
                raise AppError("nothing_to_embed", record.id)
        essays = [record.essay for record in unique.values()]
        self._sentences = dict(zip(unique, each("texts", partial(embed_sentences, embedder), essays), strict=True))

    def __getitem__(self, record: Record) -> Floats:
        return self._sentences[record.id]

    def pairs(self, trials: Sequence[Trial]) -> list[tuple[Floats, Floats]]:
        return [(self[trial.text], self[trial.reference]) for trial in trials]

    def auc(self, distance: Distance, trials: Sequence[Trial]) -> float:
        return roc_auc(*self._likeness(distance, trials))

    def figures(self, distance: Distance, setting: Setting) -> Figures:
        """On the test, under the threshold with the best F1 in validation."""
        validation, (scores, is_llm) = (self._likeness(distance, own) for own in (setting.validation, setting.test))
        flagged = scores > sweep_threshold(*validation)
        return Figures(f1_score(flagged, is_llm), roc_auc(scores, is_llm), roc_auc(*validation))

    def _likeness(self, distance: Distance, trials: Sequence[Trial]) -> tuple[Scores, Labels]:
        scores = np.array([-distance(*pair) for pair in self.pairs(trials)])
        return scores, np.array([trial.text.label == "llm" for trial in trials])
