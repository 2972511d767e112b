"""Checks one essay."""

from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from detector_app.background import in_background, result_of
from detector_app.cancel import CancelToken
from detector_app.engine.consultation import Consultation, identity, outgoing_of
from detector_app.engine.result import Progress, Result, Stage
from detector_app.engine.setup import Setup
from detector_app.llm.client import LlmClient
from detector_app.llm.generate import Generations
from detector_app.llm.outgoing import Outgoing
from detector_app.models.inference import Scorer
from detector_app.models.installed import ModelFolder
from detector_app.paths import resource
from detector_app.settings import Settings
from detector_app.signals import cohesiveness, reference, regeneration, style
from detector_app.signals.base import REMOTE_SIGNALS, Measurement, Missing, Reading, Signal
from detector_app.signals.metric import Metric
from detector_app.text.essay import Essay, prepare
from detector_app.text.language import LANGUAGES
from detector_app.verdict.decide import Outcome, Reason, Verdict, decide, why_not_assessed
from detector_app.verdict.profile import Calibration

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
    setup: Setup | None = None
    """In place of the engine's present one."""

    @cached_property
    def essay(self) -> Essay:
        return prepare(self.text, (self.assignment, *self.set_text))


class Engine:
    """`trained` is the folder with the standard style heads and profiles; by default, the shipped ones."""

    def __init__(self, models: ModelFolder, trained: Path | None = None) -> None:
        self.models = models
        self._trained = trained or resource()
        self.choose(Settings())

    def choose(self, settings: Settings) -> None:
        """Takes up the profile, read anew, and the scorers. A check or a scan that is under way keeps its own."""
        self.setup = self.setup_for(settings)

    def setup_for(self, settings: Settings) -> Setup:
        return Setup(self.models, self._trained, settings.profile, settings.scorers)

    def preview(self, request: Request) -> Outgoing | None:
        """What a check would send to an endpoint, or None if it would send nothing."""
        essay = request.essay
        reason = why_not_assessed(essay, (request.setup or self.setup).profile(essay.language))
        return outgoing_of(essay, request.assignment, request.names) if _has_evidence(essay, reason) else None

    def check(self, request: Request, cancel: CancelToken | None = None) -> Result:
        *_, result = self.steps(request, cancel or CancelToken(), lambda progress: None)
        return result

    def steps(self, request: Request, cancel: CancelToken, report: Report) -> Iterator[Result]:
        """The result each time that it has grown. Raises `Cancelled`, and `AppError` for what the user must mend."""
        essay = result_of(in_background(lambda: request.essay), cancel)  # The longest texts take seconds.
        setup = request.setup or self.setup
        calibration, profile = setup.calibration(essay.language), setup.profile(essay.language)
        reason = why_not_assessed(essay, profile)
        verdict = Verdict(Outcome.NOT_ASSESSED, reason)
        if not _has_evidence(essay, reason):
            yield Result(essay, verdict)
            return
        report(Progress(Stage.LOADING))
        scorers = setup.scorers(essay.language, profile)
        client = request.client
        with (
            Consultation(client, outgoing_of(essay, request.assignment, request.names))
            if client
            else nullcontext() as asked
        ):
            local = self._local_readings(essay, calibration, scorers, cancel, report)
            waiting = "pending" if asked else "no_endpoint"
            absent = [Missing(signal, waiting) for signal in REMOTE_SIGNALS]
            verdict = decide(profile, essay.length, measured(local)) if profile else verdict
            result = Result(essay, verdict, profile, (*local, *absent))
            yield result
            if request.details:
                drops = cohesiveness.every_drop(essay, scorers[0], cancel, _counter(report, Stage.DROPS))
                result = replace(result, drops=drops)
                yield result
            if asked and client:
                endpoint = asked.report(cancel, report)
                report(Progress(Stage.COMPARING))
                metric = setup.metric(essay.language)
                remote = remote_readings(essay, endpoint.generations, scorers, self.models, cancel, metric)
                if profile and endpoint.passed_echo_check:
                    verdict = decide(
                        profile, essay.length, measured(local), measured(remote), identity(client.endpoint)
                    )
                result = replace(result, verdict=verdict, readings=(*local, *remote), endpoint=endpoint)
                yield _with_pseudo_pairs(result, scorers[0], cancel)

    def _local_readings(
        self, essay: Essay, calibration: Calibration | None, scorers: list[Scorer], cancel: CancelToken, report: Report
    ) -> list[Reading]:
        encoder = self.models.encoder()
        first: Reading = (
            style.measure(essay, encoder, calibration.head, cancel, _counter(report, Stage.READING))
            if calibration and calibration.head.encoder == encoder.fingerprint
            else Missing(Signal.STYLE, "not_calibrated")
        )
        return [first, *(cohesiveness.measure(essay, scorer, cancel) for scorer in scorers)]


def _has_evidence(essay: Essay, reason: Reason | None) -> bool:
    """A language that a teacher could calibrate shows its evidence before that too."""
    return reason is None or (reason == Reason.LANGUAGE_NOT_CALIBRATED and essay.language in LANGUAGES)


def remote_readings(
    essay: Essay,
    made: Generations | None,
    scorers: list[Scorer],
    models: ModelFolder,
    cancel: CancelToken,
    metric: Metric | None = None,
) -> list[Reading]:
    if made is None:
        return [Missing(signal, "no_reply") for signal in REMOTE_SIGNALS]
    embedder = models.embedder(essay.language)
    return [
        *dict.fromkeys(regeneration.measure(made.rewrites, scorer, cancel) for scorer in scorers),
        reference.measure(essay, made.reference, made.assignment_inferred, embedder, cancel, metric),
    ]


def measured(readings: list[Reading]) -> list[Measurement]:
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
