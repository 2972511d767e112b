"""Checks one essay."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path

from detector_app.cancel import CancelToken
from detector_app.engine.consultation import Consultation, outgoing_of
from detector_app.engine.result import EndpointReport, Progress, Result, Stage
from detector_app.llm.client import LlmClient
from detector_app.llm.outgoing import Outgoing
from detector_app.models.inference import Scorer
from detector_app.models.installed import ModelFolder
from detector_app.models.registry import MODELS
from detector_app.paths import resource
from detector_app.signals import cohesiveness, reference, regeneration, style
from detector_app.signals.base import REMOTE_SIGNALS, Measurement, Missing, Reading, Signal
from detector_app.signals.style_head import load_head
from detector_app.text.essay import Essay, prepare
from detector_app.verdict.decide import Outcome, Verdict, decide, why_not_assessed
from detector_app.verdict.profile import Profile, load_profile, profile_path

Report = Callable[[Progress], None]


@dataclass(frozen=True)
class Request:
    text: str
    assignment: str = ""
    client: LlmClient | None = None
    """Nothing leaves the machine without one."""
    details: bool = False
    """Whether to compute every word's drop."""
    set_text: tuple[str, ...] = ()
    """Text that the student did not write, such as an instruction sheet. Like the assignment, it is left out."""
    names: tuple[str, ...] = ()
    """Masked in what is sent, beside those found in the text."""

    @cached_property
    def essay(self) -> Essay:
        return prepare(self.text, (self.assignment, *self.set_text))


class Engine:
    """`trained` is the folder with the style heads and the profiles; by default, the shipped ones."""

    def __init__(self, models: ModelFolder, trained: Path | None = None) -> None:
        self.models = models
        self._trained = trained or resource()
        self._profile = cache(partial(load_profile, self._trained))
        self._head = cache(partial(load_head, self._trained))

    def fingerprints(self) -> dict[str, str]:
        """Of all that a verdict depends on: each installed model by name, `profile <language>`, `style <language>`."""
        found = {
            spec.name: manifest.fingerprint for spec in MODELS.values() if (manifest := self.models.manifest(spec))
        }
        for path in profile_path(self._trained, "*").parent.glob("*.json"):
            if profile := self._profile(path.stem):
                found[f"profile {path.stem}"] = hashlib.sha256(profile.model_dump_json().encode()).hexdigest()[:16]
                found[f"style {path.stem}"] = self._head(path.stem).fingerprint
        return found

    def preview(self, request: Request) -> Outgoing | None:
        """What a check would send to an endpoint, or None if it would send nothing."""
        essay = request.essay
        if why_not_assessed(essay, self._profile(essay.language)):
            return None
        return outgoing_of(essay, request.assignment, request.names)

    def check(self, request: Request, cancel: CancelToken | None = None) -> Result:
        *_, result = self.steps(request, cancel or CancelToken(), lambda progress: None)
        return result

    def steps(self, request: Request, cancel: CancelToken, report: Report) -> Iterator[Result]:
        """The result each time that it has grown. Raises `Cancelled`, and `AppError` for what the user must mend."""
        essay = request.essay
        profile = self._profile(essay.language)
        reason = why_not_assessed(essay, profile)
        if reason or profile is None:
            yield Result(essay, Verdict(Outcome.NOT_ASSESSED, reason))
            return
        report(Progress(Stage.LOADING))
        scorers = self._scorers(profile)
        client = request.client
        with (
            Consultation(client, outgoing_of(essay, request.assignment, request.names))
            if client
            else nullcontext() as asked
        ):
            local = self._local_readings(essay, scorers, cancel, report)
            waiting = "pending" if asked else "no_endpoint"
            absent = [Missing(signal, waiting) for signal in REMOTE_SIGNALS]
            result = Result(essay, decide(profile, essay.length, _measured(local)), profile, (*local, *absent))
            yield result
            if request.details:
                drops = cohesiveness.every_drop(essay, scorers[0], cancel, _counter(report, Stage.DROPS))
                result = replace(result, drops=drops)
                yield result
            if asked:
                endpoint = asked.report(cancel, report)
                report(Progress(Stage.COMPARING))
                remote = self._remote_readings(essay, endpoint, scorers, cancel)
                counted = _measured(remote) if endpoint.passed_echo_check else []
                verdict = decide(profile, essay.length, _measured(local), counted)
                result = replace(result, verdict=verdict, readings=(*local, *remote), endpoint=endpoint)
                yield _with_pseudo_pairs(result, scorers[0], cancel)

    def _scorers(self, profile: Profile) -> list[Scorer]:
        """The best scorer, and after it the calibrated one if that is another."""
        best, *others = self.models.scorers(profile.language)
        if profile.knows(cohesiveness.key(best)):
            return [best]
        return [best, *(scorer for scorer in others if profile.knows(cohesiveness.key(scorer)))]

    def _local_readings(
        self, essay: Essay, scorers: list[Scorer], cancel: CancelToken, report: Report
    ) -> list[Reading]:
        encoder, head = self.models.encoder(), self._head(essay.language)
        first: Reading = (
            style.measure(essay, encoder, head, cancel, _counter(report, Stage.READING))
            if head.encoder == encoder.fingerprint
            else Missing(Signal.STYLE, "not_calibrated")
        )
        return [first, *(cohesiveness.measure(essay, scorer, cancel) for scorer in scorers)]

    def _remote_readings(
        self, essay: Essay, endpoint: EndpointReport, scorers: list[Scorer], cancel: CancelToken
    ) -> list[Reading]:
        made = endpoint.generations
        if made is None:
            return [Missing(signal, "no_reply") for signal in REMOTE_SIGNALS]
        embedder = self.models.embedder(essay.language)
        return [
            *dict.fromkeys(regeneration.measure(made.rewrites, scorer, cancel) for scorer in scorers),
            reference.measure(essay, made.reference, made.assignment_inferred, embedder, cancel),
        ]


def _measured(readings: list[Reading]) -> list[Measurement]:
    return [reading for reading in readings if isinstance(reading, Measurement)]


def _counter(report: Report, stage: Stage) -> Callable[[int, int], None]:
    return lambda done, total: report(Progress(stage, done, total))


def _with_pseudo_pairs(result: Result, scorer: Scorer, cancel: CancelToken) -> Result:
    """Adds the cohesiveness of what the endpoint wrote, which the scatter sets beside the essay's."""
    made = result.endpoint.generations if result.endpoint else None
    if made is None:
        return result

    def of(text: str) -> float | None:
        written = prepare(text)
        return cohesiveness.measure(written, scorer, cancel).value if written.passages else None

    return replace(
        result,
        continuation_cohesiveness=of(made.continuation or ""),
        regeneration_cohesiveness=of(" ".join(rewrite.first for rewrite in made.rewrites if rewrite)),
    )
