"""Calibrate on my students: from a sample of their essays to the parts of a named profile."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from detector_app.calibration.adjust import adjusted, with_floors
from detector_app.calibration.counterparts import FEWEST_COUNTERPARTS, Text, with_counterparts
from detector_app.calibration.fit import Labelled, fit_language, fit_profile
from detector_app.calibration.observed import Observed
from detector_app.calibration.sample import Sample
from detector_app.cancel import CancelToken
from detector_app.engine.check import measured, remote_readings
from detector_app.engine.consultation import identity
from detector_app.engine.result import Progress, Stage
from detector_app.engine.setup import Setup
from detector_app.llm.client import LlmClient
from detector_app.llm.echo import echo_check
from detector_app.signals import cohesiveness, style
from detector_app.signals.base import REMOTE_SIGNALS
from detector_app.text.essay import Essay
from detector_app.verdict.decide import Outcome, decide
from detector_app.verdict.named import NamedProfile, Part, Probe, checked_name
from detector_app.verdict.profile import Calibration, Profile
from detector_app.verdict.thresholds import ESSAYS_NEEDED


class NotFitted(StrEnum):
    TOO_FEW = "too_few"
    NO_ENDPOINT = "no_endpoint"
    WEAK_ENDPOINT = "weak_endpoint"
    FEW_COUNTERPARTS = "few_counterparts"


@dataclass(frozen=True)
class Findings:
    """For one language. `before` and `after` are each essay's outcome, under the standard profile and the new one."""

    language: str
    essays: tuple[str, ...]
    not_fitted: NotFitted | None
    part: Part | None = None
    standard: Profile | None = None
    before: tuple[Outcome, ...] = ()
    after: tuple[Outcome, ...] = ()
    counterparts: tuple[Outcome, ...] = ()


def named_profile(name: str, findings: Sequence[Findings]) -> NamedProfile | None:
    """None if no language could be calibrated."""
    parts = tuple(one.part for one in findings if one.part)
    return NamedProfile(name=checked_name(name), parts=parts) if parts else None


class Calibrator:
    """Always starts from the standard profile. Nothing leaves the machine without a `client`."""

    def __init__(
        self, setup: Setup, client: LlmClient | None, cancel: CancelToken, report: Callable[[Progress], None]
    ) -> None:
        self._setup, self._client, self._cancel, self._report = setup, client, cancel, report

    def calibrate(self, sample: Sample) -> list[Findings]:
        return [self._language(language, essays, sample.names) for language, essays in sample.essays.items()]

    def _language(self, language: str, essays: Mapping[str, Essay], names: Sequence[str]) -> Findings:
        texts, not_fitted = self._texts(language, list(essays.values()), names)
        findings, standard = Findings(language, tuple(essays), not_fitted), self._setup.standard(language)
        encoder = self._setup.models.encoder().fingerprint
        if standard and standard.head.encoder == encoder:
            return self._from_standard(findings, standard, texts)
        if not_fitted:
            return findings
        calibration, seen = fit_language(self._measure(texts, None), encoder, self._cancel)
        return self._fitted(findings, calibration.profile, seen, Probe.of(calibration.head))

    def _texts(self, language: str, essays: list[Essay], names: Sequence[str]) -> tuple[list[Text], NotFitted | None]:
        """With counterparts if the signals can be fitted; otherwise the essays alone, and why."""
        alone = [Text(essay, False, str(number)) for number, essay in enumerate(essays)]
        if len(essays) < ESSAYS_NEEDED:
            return alone, NotFitted.TOO_FEW
        if self._client is None:
            return alone, NotFitted.NO_ENDPOINT
        self._report(Progress(Stage.ENDPOINT))
        if not echo_check(self._client, language, self._cancel):
            return alone, NotFitted.WEAK_ENDPOINT
        texts = with_counterparts(
            essays, names, self._client, self._cancel, lambda *count: self._report(Progress(Stage.ENDPOINT, *count))
        )
        return (texts, None) if len(texts) >= len(essays) + FEWEST_COUNTERPARTS else (alone, NotFitted.FEW_COUNTERPARTS)

    def _measure(self, texts: Sequence[Text], standard: Profile | None) -> list[Labelled]:
        """Cohesiveness by the chosen scorer, and then by the standard one if that is another."""
        models, cancel = self._setup.models, self._cancel
        language, labelled = texts[0].essay.language, []
        scorers = self._setup.scorers(language, standard)
        metric = self._setup.trained_metric(language) if texts[0].made else None
        for number, text in enumerate(texts):
            self._report(Progress(Stage.READING, number, len(texts)))
            essay = text.essay
            others = [cohesiveness.measure(essay, scorer, cancel) for scorer in scorers]
            others += measured(remote_readings(essay, text.made, scorers[:1], models, cancel, metric))
            features = style.features(essay, models.encoder(), cancel)
            labelled.append(Labelled(essay, text.llm, text.group, features, tuple(others)))
        return labelled

    def _from_standard(self, findings: Findings, standard: Calibration, texts: Sequence[Text]) -> Findings:
        """The shipped style head stays: it has learnt from far more writers and models."""
        seen = [
            Observed(one.llm, one.essay.length, style.of_features(one.essay, standard.head, one.features), one.others)
            for one in self._measure(texts, standard.profile)
        ]
        findings = replace(findings, standard=standard.profile, before=_outcomes(standard.profile, seen, llm=False))
        best, *others = self._setup.scorers(findings.language, standard.profile)
        if findings.not_fitted:
            profile = adjusted(standard.profile, seen)
            part = Part(profile=profile, scorer=[best, *others][-1].spec.name)
            return replace(findings, part=part, after=_outcomes(profile, seen, llm=False))
        displaced = {cohesiveness.key(scorer) for scorer in others}
        seen = [replace(one, others=tuple(m for m in one.others if m.key not in displaced)) for one in seen]
        return self._fitted(findings, with_floors(fit_profile(findings.language, seen), standard.profile), seen, None)

    def _fitted(self, findings: Findings, profile: Profile, seen: Sequence[Observed], probe: Probe | None) -> Findings:
        if self._client and any(profile.keys_of(signal) for signal in REMOTE_SIGNALS):
            profile = profile.model_copy(update={"endpoint": identity(self._client.endpoint)})
        scorer = self._setup.scorers(findings.language, None)[0].spec.name
        return replace(
            findings,
            part=Part(profile=profile, scorer=scorer, probe=probe),
            after=_outcomes(profile, seen, llm=False),
            counterparts=_outcomes(profile, seen, llm=True),
        )


def _outcomes(profile: Profile, seen: Sequence[Observed], llm: bool) -> tuple[Outcome, ...]:
    """By the local signals, as a check without an endpoint gives them."""
    return tuple(
        decide(profile, one.length, [one.style, *(m for m in one.others if m.signal not in REMOTE_SIGNALS)]).outcome
        for one in seen
        if one.llm == llm
    )
