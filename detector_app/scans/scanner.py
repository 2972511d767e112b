"""Runs a scan: reads every essay, then checks those that need it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from importlib.metadata import version
from itertools import count

from detector_app.documents.sources import submissions
from detector_app.engine.check import Engine, Request
from detector_app.engine.consultation import request_count
from detector_app.engine.result import EndpointReport, Result
from detector_app.errors import AppError
from detector_app.llm.client import LlmClient
from detector_app.llm.endpoint import FINAL_CODES, Endpoint
from detector_app.llm.outgoing import Outgoing
from detector_app.logs import log_unexpected
from detector_app.scans.matching import Entry
from detector_app.scans.model import Evidence, Plan, Row, Source, Versions
from detector_app.scans.pace import Control, Pace, Phase, ScanProgress
from detector_app.scans.shapes import digest_of
from detector_app.scans.shared_text import FEWEST_FILES, PASSES, shared_sentences
from detector_app.scans.store import Store, Work
from detector_app.scans.students import guess_of, names_of, students_of
from detector_app.signals.base import Measurement, Missing

_CHARACTERS_PER_WRITE = 100_000
"""Each write waits for the disk."""
_STOPS_THE_SCAN = ("models_missing", "model_damaged")
_ENDPOINT_FAILURES = 3
"""After so many essays in a row, the rest get their local verdict without waiting for the endpoint."""


@dataclass(frozen=True)
class Preview:
    """All that a run would send, by row key. `requests` is with nothing cached."""

    outgoing: dict[int, Outgoing]
    requests: int


class Scanner:
    """`read`, then `check`. The same two calls resume a scan and rescan one. Each may raise `Cancelled`."""

    def __init__(self, store: Store, engine: Engine, scan: int, control: Control | None = None) -> None:
        self._store, self._engine, self._scan = store, engine, scan
        self._control, self._setup = control or Control(), engine.setup

    def read(self) -> None:
        """Afterwards the store has every row and the shared text."""
        scan = self._store.scan(self._scan)
        if scan.damaged:
            raise AppError("plan_damaged")
        self._store.set_entries(self._scan, self._entries(scan.plan))
        self._store.set_shared(self._scan, self._shared(scan.plan))
        self._store.set_due(self._scan, [work.row for work in self._due(self._template(), None)])

    def preview(self, endpoint: Endpoint) -> Preview:
        """Sends nothing."""
        template, outgoing = self._template(), {}
        due = self._due(template, endpoint)
        for done, work in enumerate(due):
            self._control.report(ScanProgress(Phase.MASKING, done, len(due)))
            self._control.between_essays()
            text = self._store.text(self._scan, work.digest)
            if text and (sent := self._engine.preview(replace(template, text=text))):
                outgoing[work.row] = sent
        return Preview(outgoing, request_count(list(outgoing.values())))

    def check(self, client: LlmClient | None = None) -> Iterator[Row]:
        """Yields every row in order: at once if it needs no check, else when it is checked and stored."""
        template = self._template()
        due = {work.row: work for work in self._due(template, client.endpoint if client else None)}
        self._store.set_due(self._scan, due)
        pace = Pace(Phase.CHECKING, [work.size for work in due.values()], self._control)
        fingerprints = self._setup.fingerprints()
        failures: list[EndpointReport] = []
        for key in [row.key for row in self._store.rows(self._scan)]:
            self._control.cancel.check()
            if work := due.get(key):
                with pace.essay():
                    if not self._store.is_done(work):
                        result = self._checked(work, replace(template, client=client), failures)
                        self._save(work, result, fingerprints)
            yield self._store.row(key)

    def _entries(self, plan: Plan) -> list[Entry]:
        """Stores the texts on the way."""
        entries, guesses, texts = [], [], {}
        self._control.report(ScanProgress(Phase.READING, 0))
        for one in submissions(plan.paths, self._control.cancel, plan.columns):
            self._control.between_essays()
            guesses.append(guess_of(one))
            source = Source(one.id, one.place, one.student, guesses[-1].student)
            if isinstance(one.text, AppError):
                entries.append(Entry(source, None, one.text))
            else:
                texts[digest := digest_of(one.text)] = one.text
                entries.append(Entry(source, digest))
            if sum(map(len, texts.values())) > _CHARACTERS_PER_WRITE:
                self._store.add_texts(self._scan, texts)
                texts.clear()
            self._control.report(ScanProgress(Phase.READING, len(entries)))
        self._store.add_texts(self._scan, texts)
        return [
            replace(entry, source=replace(entry.source, student=student))
            for entry, student in zip(entries, students_of(guesses), strict=True)
        ]

    def _shared(self, plan: Plan) -> tuple[str, ...]:
        digests, steps = [work.digest for work in self._store.work(self._scan)], count()

        def texts() -> Iterator[str]:
            for digest in digests:
                self._control.report(ScanProgress(Phase.SHARED, next(steps), PASSES * len(digests)))
                self._control.between_essays()
                yield self._store.text(self._scan, digest) or ""

        return shared_sentences(texts, plan.assignment) if len(digests) >= FEWEST_FILES else ()

    def _template(self) -> Request:
        scan = self._store.scan(self._scan)
        return Request(
            "",
            scan.plan.assignment,
            set_text=() if scan.plan.keep_shared else scan.shared,
            names=names_of(row.source for row in self._store.rows(self._scan)),
            setup=self._setup,
        )

    def _due(self, template: Request, endpoint: Endpoint | None) -> list[Work]:
        """Each with the basis that it is about to get. A run without an endpoint keeps what one has added."""
        basis = digest_of(self._setup.fingerprints(), template.assignment, sorted(template.set_text))
        asked = digest_of(endpoint.address, endpoint.model) if endpoint else None
        return [
            replace(work, basis=basis, endpoint=asked)
            for work in self._store.work(self._scan)
            if work.basis != basis or (asked and work.endpoint != asked)
        ]

    def _save(self, work: Work, result: Result | AppError, fingerprints: dict[str, str]) -> None:
        if isinstance(result, AppError):
            self._store.save(self._scan, work, result)
        else:
            evidence = Evidence(result, _versions(result, fingerprints), datetime.now(UTC))
            self._store.save(self._scan, replace(work, endpoint=None) if _failure(result) else work, evidence)

    def _checked(self, work: Work, template: Request, failures: list[EndpointReport]) -> Result | AppError:
        """`failures` is the endpoint's latest unbroken run of them, and is kept up to date."""
        text = self._store.text(self._scan, work.digest)
        if text is None:
            return AppError("text_damaged")
        given_up = len(failures) >= _ENDPOINT_FAILURES
        request = replace(template, text=text, client=None if given_up else template.client)
        try:
            result = self._engine.check(request, self._control.cancel)
        except AppError as error:
            if error.code in _STOPS_THE_SCAN:
                raise
            return error
        except Exception as error:
            self._control.cancel.check()
            log_unexpected(error)
            return AppError("check_failed")
        if given_up:
            return _unanswered(result, failures[-1])
        if failure := _failure(result):
            failures.append(failure)
        elif result.endpoint:
            failures.clear()
        return result


def _failure(result: Result) -> EndpointReport | None:
    """One that has nothing to do with the essay, so that it is worth asking again later."""
    return result.endpoint if result.endpoint and result.endpoint.error in FINAL_CODES else None


def _unanswered(result: Result, failure: EndpointReport) -> Result:
    if not result.readings:
        return result
    readings = tuple(
        Missing(one.signal, "no_reply") if one == Missing(one.signal, "no_endpoint") else one for one in result.readings
    )
    return replace(result, readings=readings, endpoint=EndpointReport(failure.model, error=failure.error))


def _versions(result: Result, fingerprints: dict[str, str]) -> Versions:
    used = {reading.model for reading in result.readings if isinstance(reading, Measurement)}
    models = {name: fingerprint for name, fingerprint in fingerprints.items() if name in used}
    return Versions(version("essaylens"), models, fingerprints.get(f"profile {result.essay.language}"))
