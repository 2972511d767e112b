"""The pairs of essays that are unusually alike: one prompt gives a model's users similar essays (paper 2)."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from operator import itemgetter
from statistics import NormalDist

import numpy as np

from detector_app.cancel import CancelToken
from detector_app.models.inference import Embedder, Floats
from detector_app.models.installed import ModelFolder
from detector_app.models.sessions import in_parallel
from detector_app.scans.model import Pair
from detector_app.scans.overlap import grams, share_within
from detector_app.scans.pace import Control, Pace, Phase
from detector_app.scans.store import Store
from detector_app.signals.reference import full_text_embedding, sentences_of
from detector_app.text.essay import Essay

MOST_PAIRS = 50
"""Beside the copies, of which there is at most one for each essay."""
_MOST_SENTENCES = 80
_FEWEST_ESSAYS = 8
_BASELINE_ESSAYS = 300
_COPY_CANDIDATES = 3
_COPIED_SHARE = 0.5
_BY_CHANCE = 0.1
"""The pairs to expect in a class whose log distances are normal."""
_OF_TYPICAL_DISTANCE = 0.5
"""A small class can show too narrow a spread, so a pair must also be this much nearer than its typical pair."""


def alike_pairs(store: Store, models: ModelFolder, scan: int, control: Control | None = None) -> tuple[Pair, ...]:
    """Copies first, then the most alike. Run after the verdicts; the store keeps the embeddings and the pairs."""
    if (known := store.pairs(scan)) is not None:
        return known
    control = control or Control()
    rows = [(row.key, row.finding.language) for row in store.rows(scan) if row.finding]
    pace = Pace(Phase.COMPARING, [1] * len(rows), control)
    by_language: defaultdict[str, dict[int, Floats]] = defaultdict(dict)
    for language, own in groupby(sorted(rows, key=itemgetter(1)), itemgetter(1)):
        models.release()  # Every model at once would pass 2 GB.
        for key, _ in own:
            with pace.essay():
                if (vector := _vector(store, models, key, language, control.cancel)) is not None:
                    by_language[language][key] = vector
    models.release()

    @lru_cache(2 * _COPY_CANDIDATES)
    def wording(key: int) -> set[bytes]:
        control.between_essays()
        return grams(" ".join(passage.text for passage in store.essay(key).passages))

    copies: list[Pair] = []
    unusual: list[Pair] = []
    for vectors in by_language.values():
        copies += _copies(list(vectors), np.array(list(vectors.values())), wording)
        copied = {pair.second for pair in copies}
        distinct = [key for key in vectors if key not in copied]
        unusual += unusual_pairs(distinct, np.array([vectors[key] for key in distinct]))
    pairs = (*copies, *sorted(unusual, key=lambda pair: -pair.similarity)[:MOST_PAIRS])
    store.set_pairs(scan, pairs)
    return pairs


def embedding(essay: Essay, embedder: Embedder, cancel: CancelToken) -> Floats:
    """A long essay is represented by sentences spread evenly over it."""
    sentences, _ = sentences_of(essay)
    chosen = sentences[:: -(-len(sentences) // _MOST_SENTENCES)]
    return full_text_embedding(np.array(list(in_parallel(embedder.embed, chosen, cancel))))


def unusual_pairs(keys: Sequence[int], vectors: Floats) -> Iterator[Pair]:
    """Each essay with its nearest earlier one, where that is nearer than this class's spread of distances explains."""
    if len(keys) < _FEWEST_ESSAYS:
        return
    sample = vectors[:: -(-len(keys) // _BASELINE_ESSAYS)]
    distances = _log_distance((sample @ sample.T)[np.triu_indices(len(sample), 1)])
    low, middle = np.quantile(distances, [NormalDist().cdf(-1), 0.5])
    deviations = NormalDist().inv_cdf(_BY_CHANCE / (len(keys) * (len(keys) - 1) / 2))
    limit = middle + min((middle - low) * deviations, np.log(_OF_TYPICAL_DISTANCE))
    for index in range(1, len(keys)):
        cosines = vectors[:index] @ vectors[index]
        if _log_distance(cosines).min() < limit:
            yield Pair(keys[cosines.argmax()], keys[index], float(cosines.max()), False)


def _log_distance(cosines: Floats) -> Floats:
    distances: Floats = np.log(np.maximum(1 - cosines, 1e-6))
    return distances


def _vector(store: Store, models: ModelFolder, key: int, language: str, cancel: CancelToken) -> Floats | None:
    embedder = models.embedder(language)
    vector = store.vector(key, embedder.fingerprint)
    if vector is None and (essay := store.essay(key)).passages:
        vector = embedding(essay, embedder, cancel)
        store.set_vector(key, embedder.fingerprint, vector)
    return vector


def _copies(keys: Sequence[int], vectors: Floats, wording: Callable[[int], set[bytes]]) -> Iterator[Pair]:
    """MPNet proposes and the wording decides: models' essays can be very near without sharing a sentence."""
    for index in range(1, len(keys)):
        cosines = vectors[:index] @ vectors[index]
        for other in np.argsort(-cosines.round(5), kind="stable")[:_COPY_CANDIDATES]:
            if share_within(*sorted((wording(keys[index]), wording(keys[other])), key=len)) >= _COPIED_SHARE:
                yield Pair(keys[other], keys[index], min(1.0, float(cosines[other])), True)
                break
