"""The pairs of essays that are unusually alike: one prompt gives a model's users similar essays (paper 2)."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from heapq import nlargest
from statistics import NormalDist

import numpy as np

from detector_app.cancel import CancelToken
from detector_app.errors import AppError
from detector_app.models.inference import Embedder, Floats
from detector_app.models.installed import ModelFolder
from detector_app.models.sessions import in_parallel
from detector_app.scans.model import Pair
from detector_app.scans.overlap import grams, share_within
from detector_app.scans.pace import Control, Pace, Phase
from detector_app.scans.store import OF_ONE_ROW, Store
from detector_app.signals.reference import full_text_embedding, sentences_of
from detector_app.text.essay import Essay

MOST_PAIRS = 50
"""Beside the copies, of which there is at most one for each essay."""
_MOST_SENTENCES = 80
_REMEMBERED_SENTENCES = 5000
_FEWEST_ESSAYS = 8
_BASELINE_ESSAYS = 300
_COPY_CANDIDATES = 3
_COPIED_SHARE = 0.5
_BY_CHANCE = 0.1
"""The pairs to expect in a class whose log distances are normal."""
_OF_TYPICAL_DISTANCE = 0.5
"""A small class can show too narrow a spread, so a pair must also be this much nearer than its typical pair."""
_BEYOND_A_TOPIC = 0.93
"""A cosine. Where pupils choose their topics, any two who chose the same one would otherwise stand out."""


def alike_pairs(store: Store, models: ModelFolder, scan: int, control: Control | None = None) -> tuple[Pair, ...]:
    """Copies first, then the most alike. Run after the verdicts; the store keeps the embeddings and the pairs."""
    if (known := store.pairs(scan)) is not None:
        return known
    control = control or Control()
    by_language: defaultdict[str, list[int]] = defaultdict(list)
    for row in store.rows(scan):
        if row.finding:
            by_language[row.finding.language].append(row.key)
    pace = Pace(Phase.COMPARING, [1] * sum(map(len, by_language.values())), control)
    found: list[Pair] = []
    for language, keys in sorted(by_language.items()):
        models.release()  # Every model at once would pass 2 GB.
        if len(keys) < _FEWEST_ESSAYS:
            found += _pairs_of_a_few(store, keys, pace)
        else:
            found += _pairs_of_many(store, keys, pace, models.embedder(language), control.cancel)
    models.release()
    unusual = sorted((pair for pair in found if not pair.copy), key=lambda pair: -pair.similarity)
    pairs = (*(pair for pair in found if pair.copy), *unusual[:MOST_PAIRS])
    store.set_pairs(scan, pairs)
    return pairs


def _pairs_of_a_few(store: Store, keys: Sequence[int], pace: Pace) -> Iterator[Pair]:
    """They can only be copies, which it takes no model to find."""
    for index, key in enumerate(keys):
        with pace.essay():
            if copy := _copy(store, key, keys[:index]):
                yield copy


def _pairs_of_many(
    store: Store, keys: Sequence[int], pace: Pace, embedder: Embedder, cancel: CancelToken
) -> Iterator[Pair]:
    """For copies, MPNet proposes and the wording decides: models' essays can be very near and share no sentence."""
    embed = lru_cache(_REMEMBERED_SENTENCES)(embedder.embed)
    vectors: dict[int, Floats] = {}
    copied = set()
    for key in keys:
        with pace.essay():
            vector = store.vector(key, embedder.fingerprint)
            if vector is None and (essay := _essay(store, key)):
                vector = embedding(essay, embed, cancel)
                store.set_vector(key, embedder.fingerprint, vector)
            if vector is not None:
                cosines = {other: round(float(earlier @ vector), 5) for other, earlier in vectors.items()}
                vectors[key] = vector
                if copy := _copy(store, key, nlargest(_COPY_CANDIDATES, cosines, key=cosines.__getitem__)):
                    copied.add(key)
                    yield copy
    distinct = [key for key in vectors if key not in copied]
    yield from unusual_pairs(distinct, np.array([vectors[key] for key in distinct]))


def embedding(essay: Essay, embed: Callable[[str], Floats], cancel: CancelToken) -> Floats:
    """A long essay is represented by sentences spread evenly over it."""
    sentences, _ = sentences_of(essay)
    chosen = sentences[:: -(-len(sentences) // _MOST_SENTENCES)]
    return full_text_embedding(np.array(list(in_parallel(embed, chosen, cancel))))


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
        if _log_distance(cosines).min() < limit and cosines.max() > _BEYOND_A_TOPIC:
            yield Pair(keys[cosines.argmax()], keys[index], float(cosines.max()), False)


def _log_distance(cosines: Floats) -> Floats:
    distances: Floats = np.log(np.maximum(1 - cosines, 1e-6))
    return distances


def _copy(store: Store, key: int, earlier: Sequence[int]) -> Pair | None:
    own = _wording(store, key) if earlier else set()
    for other in earlier:
        share = share_within(*sorted((own, _wording(store, other)), key=len))
        if share >= _COPIED_SHARE:
            return Pair(other, key, share, True)
    return None


def _wording(store: Store, key: int) -> set[bytes]:
    essay = _essay(store, key)
    return grams(" ".join(passage.text for passage in essay.passages)) if essay else set()


def _essay(store: Store, key: int) -> Essay | None:
    """None for one with no prose, and for a damaged one, which is compared when it has been checked again."""
    try:
        essay = store.essay(key)
    except AppError as error:
        if error.code in OF_ONE_ROW:
            return None
        raise
    return essay if essay.passages else None
