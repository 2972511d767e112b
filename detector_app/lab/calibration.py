"""Makes a profile from the scores that each source got while it was left out of training."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product
from random import Random

import numpy as np
from sklearn.linear_model import LogisticRegression

from detector_app.calibration.observed import cloud, max_novelty, passage_threshold, shortened
from detector_app.lab.observations import Keys, Observation
from detector_app.verdict.decide import score
from detector_app.verdict.profile import Cloud, Fusion, Profile, Term
from detector_app.verdict.thresholds import band, band_edges

_SHARES = (0.1, 0.25, 0.5, 1.0)
"""Of their fitted weights, the other signals keep the share that catches most at the threshold.

A signal can help on average and still lift the very writers who set the threshold.
"""


@dataclass(frozen=True)
class _Sample:
    source: str
    values: dict[str, float]


def make_profile(language: str, observations: Sequence[Observation], keys: Keys) -> Profile:
    long_enough = [o for o in observations if o.item.record.essay.length >= band_edges(language)[0]]
    usable = [o for o in long_enough if o.item.record.label in ("human", "llm")]
    people = [o for o in usable if not o.item.is_llm]
    choices = product((None, keys.cohesiveness), (None, keys.regeneration), (None, keys.given, keys.inferred))
    return Profile(
        language=language,
        min_length=band_edges(language)[0],
        fusions=tuple(_fusion(language, usable, [keys.style, *filter(None, others)], keys) for others in choices),
        passage_threshold=passage_threshold([o.style for o in people]),
        max_novelty=max_novelty([o.style for o in people]),
        clouds=(
            _cloud(keys.cohesiveness, keys.style, [(o, o.style.value) for o in usable]),
            _cloud(keys.cohesiveness, keys.regeneration, [(o, o.similarity) for o in usable if o.similarity]),
        ),
    )


def fit_terms(observations: Sequence[Observation], keys: Sequence[str]) -> dict[str, Term]:
    """Logistic regression gives each signal's direction and weight. The first key's weight is 1."""
    values = np.array([[o.values[key] for key in keys] for o in observations])
    is_llm = np.array([o.item.is_llm for o in observations])
    centres, spreads = np.median(values[~is_llm], 0), values.std(0)
    weights = LogisticRegression(class_weight="balanced").fit((values - centres) / spreads, is_llm).coef_[0] / spreads
    return {
        key: Term(weight=round(weight / weights[0], 4), centre=round(centre, 4))
        for key, weight, centre in zip(keys, weights, centres, strict=True)
    }


def _fusion(language: str, observations: Sequence[Observation], used: list[str], keys: Keys) -> Fusion:
    """Few texts have an endpoint's signals, so the fusions that use them have one band for all lengths."""
    having = [o for o in observations if o.values.keys() >= set(used)]
    local = set(used) <= {keys.style, keys.cohesiveness}
    edges = band_edges(language)[: None if local else 1]
    people = [o for o in (observations if local else having) if not o.item.is_llm]
    people = _with_borrowed(people, keys.cohesiveness)
    samples = {edge: list(_of_length(people, edge, limit)) for edge, limit in pairwise((*edges, np.inf))}
    fitted = fit_terms(having, used)

    def shrunk(share: float) -> Fusion:
        terms = {
            key: term if key == keys.style else Term(weight=round(share * term.weight, 4), centre=term.centre)
            for key, term in fitted.items()
        }
        bands = []
        for edge, own in samples.items():
            scores = defaultdict(list)
            for sample in own:
                scores[sample.source].append(score(terms, sample.values))
            bands.append(band(int(edge), scores))
        return Fusion(terms=terms, bands=tuple(bands))

    def catches(fusion: Fusion) -> int:
        texts = [o for o in having if o.item.is_llm]
        return sum(score(fusion.terms, o.values) > fusion.band(o.item.record.essay.length).likely_ai for o in texts)

    return max(map(shrunk, _SHARES), key=catches)


def _with_borrowed(people: Sequence[Observation], key: str) -> list[Observation]:
    """An essay on which this signal was not measured takes the value of another from its source."""
    measured = [(o.item.source, o.values[key]) for o in people if key in o.values]
    donors = {source: [value for own, value in measured if own == source] for source, _ in measured}
    random, anyone = Random(0), [value for _, value in measured]
    return [replace(o, values={key: random.choice(donors.get(o.item.source, anyone))} | o.values) for o in people]


def _of_length(people: Sequence[Observation], shortest: float, longest: float) -> Iterator[_Sample]:
    """Each essay once, if it is long enough."""
    for observation in people:
        record = observation.item.record
        if record.essay.length >= shortest:
            style = shortened(observation.style, record.essay.length, shortest, longest, record.id)
            yield _Sample(observation.item.source, observation.values | {style.key: style.value})


def _cloud(x_key: str, y_key: str, heights: Sequence[tuple[Observation, float]]) -> Cloud:
    return cloud(x_key, y_key, [(o.item.is_llm, o.values[x_key], y) for o, y in heights if x_key in o.values])
