"""From labelled essays in one language to a style head and a profile."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product

import numpy as np

from detector_app.calibration import observed
from detector_app.calibration.head import FOLDS, fit_head, folds_of
from detector_app.calibration.observed import Observed
from detector_app.calibration.probe import balanced, fisher_direction
from detector_app.cancel import CancelToken
from detector_app.errors import AppError
from detector_app.models.inference import Floats
from detector_app.signals.base import Measurement, Signal
from detector_app.text.essay import Essay
from detector_app.verdict.decide import score
from detector_app.verdict.profile import Band, Calibration, Cloud, Fusion, Profile, Term
from detector_app.verdict.thresholds import ESSAYS_NEEDED, band_edges, own_band

_RIDGE = 0.3
_FEWEST_OF_A_LABEL = 2 * FOLDS


@dataclass(frozen=True)
class Labelled:
    """Texts of one `group`, such as an essay and its counterpart, are left out together."""

    essay: Essay
    llm: bool
    group: str
    features: Floats
    """From `signals.style.features`."""
    others: tuple[Measurement, ...] = ()
    """Whichever other signals were measured."""


def fit_language(texts: Sequence[Labelled], encoder: str, cancel: CancelToken) -> tuple[Calibration, list[Observed]]:
    """Also each text's measurements, with its style from the head that never saw it.

    The thresholds come from those. They bound false alarms only with `ESSAYS_NEEDED` people.
    """
    if min(len({text.group for text in texts if text.llm == llm}) for llm in (False, True)) < _FEWEST_OF_A_LABEL:
        raise AppError("too_few_texts", str(_FEWEST_OF_A_LABEL))
    language, is_llm = texts[0].essay.language, np.array([text.llm for text in texts])
    folds = folds_of([text.group for text in texts], is_llm)
    head, styles = fit_head(language, encoder, [text.features for text in texts], is_llm, folds, cancel)
    seen = [Observed(t.llm, t.essay.length, style, t.others) for t, style in zip(texts, styles, strict=True)]
    return Calibration(fit_profile(language, seen), head), seen


def fit_profile(language: str, texts: Sequence[Observed]) -> Profile:
    """With a fusion for each set of signals that enough of the texts have."""
    people = [text.style for text in texts if not text.llm]
    fewest = min(ESSAYS_NEEDED, len(people))
    keys = [
        list(dict.fromkeys(one.key for text in texts for one in text.others if one.signal == signal))
        for signal in (Signal.COHESIVENESS, Signal.REGENERATION, Signal.REFERENCE)
    ]
    fusions = []
    for others in product(*([None, *own] for own in keys)):
        used = [people[0].key, *filter(None, others)]
        having = [text for text in texts if text.values.keys() >= set(used)]
        counts = Counter(text.llm for text in having)
        if counts[False] >= fewest and counts[True] >= _FEWEST_OF_A_LABEL:
            terms = _terms(having, used)
            bands = _bands(language, terms, [text for text in having if not text.llm], fewest)
            fusions.append(Fusion(terms=terms, bands=tuple(bands)))
    return Profile(
        language=language,
        min_length=band_edges(language)[0],
        fusions=tuple(fusions),
        passage_threshold=observed.passage_threshold(people),
        max_novelty=observed.max_novelty(people),
        clouds=tuple(_cloud(texts, *axes) for axes in product(keys[0], [people[0].key, *keys[1]])),
    )


def _terms(texts: Sequence[Observed], keys: Sequence[str]) -> dict[str, Term]:
    """Style, the first, has the weight 1. No other signal may outweigh it: they are fitted on one model's texts."""
    values = np.array([[text.values[key] for key in keys] for text in texts])
    is_llm = np.array([text.llm for text in texts])
    centres, spreads = np.median(values[~is_llm], 0), np.maximum(values[~is_llm].std(0), 1e-6)
    weights = balanced(np.ones(len(texts)), is_llm)
    direction = fisher_direction((values - centres) / spreads, is_llm, weights, (_RIDGE,))
    direction[0] = max(direction[0], *np.abs(direction[1:]), 1e-9)
    direction /= spreads
    return {
        key: Term(weight=round(weight / direction[0], 4), centre=round(centre, 4))
        for key, weight, centre in zip(keys, direction, centres, strict=True)
    }


def _bands(language: str, terms: dict[str, Term], people: Sequence[Observed], fewest: int) -> Iterator[Band]:
    """Longer essays get a band of their own only where there are enough of them."""
    first, *longer = band_edges(language)
    edges = [first, *(edge for edge in longer if sum(text.length >= edge for text in people) >= fewest)]
    for edge, limit in pairwise((*edges, np.inf)):
        own = (
            replace(text, style=observed.shortened(text.style, text.length, edge, limit, str(number)))
            for number, text in enumerate(people)
            if text.length >= edge or edge == first
        )
        yield own_band(int(edge), [score(terms, text.values) for text in own])


def _cloud(texts: Sequence[Observed], x_key: str, y_key: str) -> Cloud:
    having = [text for text in texts if x_key in text.values and y_key in text.heights]
    return observed.cloud(x_key, y_key, [(text.llm, text.values[x_key], text.heights[y_key]) for text in having])
