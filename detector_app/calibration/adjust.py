"""Moves a standard profile's thresholds to suit a teacher's own students."""

from collections.abc import Sequence

from detector_app.calibration.observed import Observed, passage_threshold
from detector_app.verdict.decide import score
from detector_app.verdict.profile import Band, Fusion, Profile
from detector_app.verdict.thresholds import ESSAYS_NEEDED, LIKELY_AI, UNCLEAR, conformal_threshold, own_band, rounded_up


def adjusted(standard: Profile, people: Sequence[Observed]) -> Profile:
    """A band with `ESSAYS_NEEDED` of the essays takes its thresholds from them. Any other's can only rise."""
    return standard.model_copy(
        update={
            "fusions": tuple(_adjusted(fusion, standard, people) for fusion in standard.fusions),
            "passage_threshold": max(standard.passage_threshold, passage_threshold([one.style for one in people])),
        }
    )


def with_floors(fitted: Profile, standard: Profile) -> Profile:
    fusions = (
        Fusion(terms=fusion.terms, bands=tuple(_with_floor(band, fusion, standard) for band in fusion.bands))
        for fusion in fitted.fusions
    )
    return fitted.model_copy(update={"fusions": tuple(fusions)})


def _adjusted(fusion: Fusion, standard: Profile, people: Sequence[Observed]) -> Fusion:
    """Every band rises by as much as the essays pass their own. A signal that was not measured adds nothing."""
    typical = {key: term.centre for key, term in fusion.terms.items()}
    measured = all(one.values.keys() >= typical.keys() for one in people)
    scored = [(fusion.band(one.length), score(fusion.terms, typical | one.values)) for one in people]
    unclear = _rise([value - band.unclear for band, value in scored], UNCLEAR[0])
    likely_ai = _rise([value - band.likely_ai for band, value in scored], LIKELY_AI[0])

    def moved(band: Band) -> Band:
        own = [value for its, value in scored if its is band and measured]
        if len(own) >= ESSAYS_NEEDED:
            return _with_floor(own_band(band.min_length, own), fusion, standard)
        return Band(
            min_length=band.min_length,
            unclear=round(band.unclear + unclear, 3),
            likely_ai=round(max(band.likely_ai + likely_ai, band.unclear + unclear), 3),
            human_scores=tuple(sorted([*band.human_scores, *(round(value, 3) for value in own)])),
        )

    return Fusion(terms=fusion.terms, bands=tuple(map(moved, fusion.bands)))


def _rise(margins: Sequence[float], rate: float) -> float:
    return rounded_up(max(0.0, conformal_threshold(margins, rate)))


def _with_floor(band: Band, fusion: Fusion, standard: Profile) -> Band:
    """Students write better at home than in class, so `likely_ai` never falls below the standard `unclear`."""
    style_alone = min(standard.fusions, key=lambda one: len(one.terms))
    ((key, term),) = style_alone.terms.items()
    floor = style_alone.band(band.min_length).unclear + term.centre - fusion.terms[key].centre
    return band.model_copy(update={"likely_ai": max(band.likely_ai, round(floor, 3))})
