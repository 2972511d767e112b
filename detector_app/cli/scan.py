"""`essaylens scan`."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator

import regex

from detector_app.cli.models import ready_models
from detector_app.cli.records import failure_record, result_record
from detector_app.documents.sources import Submission, submissions
from detector_app.engine.check import Engine, Request
from detector_app.engine.result import Result
from detector_app.engine.service import Service
from detector_app.errors import AppError
from detector_app.llm.endpoint import Endpoint
from detector_app.settings import Settings
from detector_app.signals.base import Signal
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import destination_words, signal_words, verdict_words


def scan(options: Namespace, settings: Settings, say: Wording) -> int:
    """Goes on past an essay that cannot be read, and then returns 1."""
    service = Service()
    endpoint = service.chosen(settings) if options.use_endpoint or options.preview else None
    if (options.use_endpoint or options.preview) and endpoint is None:
        raise AppError("no_endpoint")
    client = service.client(endpoint) if endpoint and options.use_endpoint else None
    engine, status = Engine(ready_models(say)), 0
    for submission in submissions(options.paths):
        try:
            if isinstance(submission.text, AppError):
                raise submission.text
            request = Request(submission.text, options.assignment, client, options.details)
            if endpoint and options.preview:
                _print(submission, _preview_lines(say, engine, request, endpoint))
            elif options.json:
                _print_json(result_record(say, submission.id, engine.check(request), options.details))
            else:
                _print(submission, _result_lines(say, engine.check(request)))
        except AppError as error:
            status = 1
            if options.json:
                _print_json(failure_record(say, submission.id, error, options.details))
            else:
                _print(submission, iter([say.error(error)]))
    return status


def _print_json(record: dict[str, object]) -> None:
    print(json.dumps(record), flush=True)


def _print(submission: Submission, lines: Iterator[str]) -> None:
    """Control characters are dropped: a file's name or text must not give the terminal orders."""
    for line in [f"{submission.id}: {next(lines)}", *(f"  {line}" for line in lines if line)]:
        print(regex.sub(r"\p{Cc}", " ", line))
    sys.stdout.flush()


def _result_lines(say: Wording, result: Result) -> Iterator[str]:
    words = verdict_words(say, result)
    yield from (words.headline, words.meaning, words.error_rate, words.next_step, *words.notes)
    for signal in Signal if result.readings else ():
        row = signal_words(say, result, signal)
        yield f"- {row.name}{f' ({row.model})' if row.model else ''}: {row.effect}"
    if drops := result.drops:
        yield say("drops.caption", scorer=drops.model)
        yield " ".join(f"{word.span.of(result.essay.original)}[{word.drop:.1f}]" for word in drops.words)


def _preview_lines(say: Wording, engine: Engine, request: Request, endpoint: Endpoint) -> Iterator[str]:
    outgoing = engine.preview(request)
    if outgoing is None:
        yield say("outcome.not_assessed")
    else:
        yield from (destination_words(say, endpoint, outgoing), outgoing.assignment, *outgoing.passages)
