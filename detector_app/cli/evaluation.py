"""`essaylens evaluate`."""

from argparse import Namespace
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from detector_app.cancel import CancelToken
from detector_app.cli.counting import show_count
from detector_app.cli.evaluation_table import print_json, print_table
from detector_app.cli.models import ready_models
from detector_app.cli.sending import request_words, required_endpoint
from detector_app.cli.terminal import tell
from detector_app.engine.check import Engine
from detector_app.engine.consultation import request_count
from detector_app.engine.service import Service
from detector_app.errors import AppError
from detector_app.files import writing
from detector_app.lab.edits import Consulted, read_consulted
from detector_app.lab.evaluation.cases import Note
from detector_app.lab.evaluation.counterparts import asked, outgoing
from detector_app.lab.evaluation.measures import Tools
from detector_app.lab.evaluation.methods import Evaluated, evaluate
from detector_app.lab.evaluation.reading import read_labelled
from detector_app.lab.evaluation.sample import LABELS, Sample, Sampling, draw_sample
from detector_app.llm.client import LlmClient
from detector_app.llm.echo import echo_check
from detector_app.models.registry import MODELS
from detector_app.settings import Settings
from detector_app.wording.catalogue import Wording


def evaluate_files(options: Namespace, settings: Settings, say: Wording) -> int:
    """A table for each language. Returns 1 only if no method could be run at all."""
    client = Service().client(required_endpoint(settings)) if options.use_endpoint else None
    samples = _samples(say, options)
    plot = _plotter(options.plots) if options.plots else None
    engine = Engine(ready_models(say))
    engine.choose(settings)
    tools = Tools(engine, show_count, client, MODELS.get(options.scorer), options.language_model)
    any_ran = False
    for drawn in samples:
        sample = _with_endpoint(say, drawn, client) if client else drawn
        printed = (print_json if options.json else print_table)(say, sample, evaluate(sample, options.methods, tools))
        results = [result for result in printed if isinstance(result, Evaluated)]
        any_ran |= bool(results)
        for path in plot(results, sample.language) if plot else ():
            tell(say("command.written", path=path))
    return 0 if any_ran else 1


def _samples(say: Wording, options: Namespace) -> list[Sample]:
    """A few stray texts in another language get no table of their own."""
    records = read_labelled(options.files)
    if not any(record.label in LABELS for record in records):
        raise AppError("no_corpus", ", ".join(map(str, options.files)))
    consulted = _consulted(options.recorded) if options.recorded else {}
    sampling = Sampling(options.limit, options.match_lengths, options.passages, options.with_rewrites, consulted)
    by_language = defaultdict(list)
    for record in records:
        by_language[record.lang].append(record)
    whole = [own for own in by_language.values() if {record.label for record in own} >= set(LABELS)]
    if whole and (strays := len(records) - sum(map(len, whole))):
        tell(say("evaluate.strays", count=strays))
    return [draw_sample(own, sampling) for own in whole or by_language.values()]


def _consulted(folder: Path) -> dict[str, Consulted]:
    try:
        if found := read_consulted([folder]):
            return found
    except (OSError, ValueError) as error:
        raise AppError("no_recorded", str(folder)) from error
    raise AppError("no_recorded", str(folder))


def _plotter(folder: Path) -> Callable[[Sequence[Evaluated], str], Iterator[Path]]:
    """Before the run, so that a slip costs no waiting."""
    from detector_app.lab.evaluation.plots import write_plots

    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
    return partial(write_plots, folder)


def _with_endpoint(say: Wording, sample: Sample, client: LlmClient) -> Sample:
    """The built-in texts go first: with a wrong key or address, no essay is sent."""
    tell(request_words(say, client.endpoint, request_count([outgoing(case) for case in sample.cases])))
    passed = echo_check(client, sample.language, CancelToken())
    note = Note("endpoint" if passed else "weak_endpoint", {"model": client.endpoint.model})
    cases = asked(sample.cases, client, partial(show_count, client.endpoint.host))
    return replace(sample, cases=cases, notes=(*sample.notes, note))
