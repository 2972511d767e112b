"""The scorers and the calibrations that a check works with."""

import hashlib
from collections.abc import Iterator, Mapping
from functools import cache, cached_property, partial
from pathlib import Path
from typing import cast

from detector_app.engine.shelf import load_named
from detector_app.errors import AppError
from detector_app.models.inference import Scorer
from detector_app.models.installed import ModelFolder
from detector_app.models.registry import MODELS, SCORER_CHOICES, XLMR
from detector_app.signals import cohesiveness, reference, style
from detector_app.signals.base import Signal
from detector_app.signals.metric import Metric, winning_metric
from detector_app.signals.style_head import load_head
from detector_app.text.language import LANGUAGES
from detector_app.verdict.named import NamedProfile, Part
from detector_app.verdict.profile import Calibration, Profile, load_profile


def installed_scorers(models: ModelFolder, language: str) -> Iterator[Scorer]:
    """Each is loaded only when it is reached."""
    specs = SCORER_CHOICES.get(language, (XLMR,))
    return (cast(Scorer, models.load(spec)) for spec in specs if spec.required or models.manifest(spec))


def scorer_with_key(models: ModelFolder, language: str, key: str) -> Scorer | None:
    return next((scorer for scorer in installed_scorers(models, language) if cohesiveness.key(scorer) == key), None)


class Setup:
    """`trained` has the standard heads and profiles, `profile` names a teacher's own, and `scorers` is by language.

    A named profile that cannot be used raises `AppError` at every use. The standard one must not quietly stand in
    for it, since its thresholds may flag the very students for whom they were raised.
    """

    def __init__(self, models: ModelFolder, trained: Path, profile: str, scorers: Mapping[str, str]) -> None:
        self.models, self._name, self._scorers = models, profile, dict(scorers)
        self.standard = cache(partial(_load_standard, trained))
        self.trained_metric = cache(lambda language: winning_metric(trained, language, models.embedder(language)))

    def calibration(self, language: str) -> Calibration | None:
        return self._named.get(language) or self.standard(language)

    def profile(self, language: str) -> Profile | None:
        calibration = self.calibration(language)
        return calibration.profile if calibration else None

    def scorers(self, language: str, profile: Profile | None) -> list[Scorer]:
        """The chosen scorer, or else the best installed; and after it the calibrated one, if that is another."""
        wanted = self._scorers.get(language)
        spec = next((spec for spec in SCORER_CHOICES[language] if spec.key == wanted), None)
        installed = cast(Scorer, self.models.load(spec)) if spec and self.models.manifest(spec) else None
        best = installed or self.models.scorers(language)[0]
        keys = profile.keys_of(Signal.COHESIVENESS) if profile and not profile.knows(cohesiveness.key(best)) else ()
        return [best, *filter(None, (scorer_with_key(self.models, language, key) for key in keys))]

    def metric(self, language: str) -> Metric | None:
        """Paper 2's trained distance, if the profile was measured with it."""
        profile, embedder = self.profile(language), self.models.embedder(language)
        return reference.if_calibrated(self.trained_metric(language), embedder, profile.knows) if profile else None

    def fingerprints(self) -> dict[str, str]:
        """Of all that a result depends on: each model by name, and each language's `profile`, `style` and `scorer`."""
        found = {
            spec.name: manifest.fingerprint for spec in MODELS.values() if (manifest := self.models.manifest(spec))
        }
        for language in LANGUAGES:
            if calibration := self.calibration(language):
                stored = calibration.profile.model_dump_json().encode()
                found[f"profile {language}"] = hashlib.sha256(stored).hexdigest()[:16]
                found[f"style {language}"] = calibration.head.fingerprint
        return found | {f"scorer {language}": key for language, key in self._scorers.items()}

    def accept(self, named: NamedProfile) -> dict[str, Calibration]:
        """By language. Refuses a profile that was made for other weights than those here."""
        return {part.profile.language: self._accept(part, named.name) for part in named.parts}

    @cached_property
    def _named(self) -> dict[str, Calibration]:
        return self.accept(load_named(self._name)) if self._name else {}

    def _accept(self, part: Part, name: str) -> Calibration:
        profile, language = part.profile, part.profile.language
        standard = self.standard(language)
        head = part.probe.head(language) if part.probe else standard.head if standard else None
        if not (head and profile.knows(style.key(head)) and head.encoder == self.models.encoder().fingerprint):
            raise AppError("profile_other_model", name)
        if not all(scorer_with_key(self.models, language, key) for key in profile.keys_of(Signal.COHESIVENESS)):
            raise AppError("profile_other_scorer", part.scorer)
        return Calibration(profile.model_copy(update={"name": name}), head)


def _load_standard(trained: Path, language: str) -> Calibration | None:
    profile = load_profile(trained, language)
    return Calibration(profile, load_head(trained, language)) if profile else None
