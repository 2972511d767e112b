"""`essaylens calibrate --name`."""

from argparse import Namespace

from detector_app.calibration.counterparts import sending
from detector_app.calibration.sample import Sample, read_sample
from detector_app.calibration.students import Calibrator, named_profile
from detector_app.cancel import CancelToken
from detector_app.cli.models import ready_models
from detector_app.cli.scan import plan_of, wanted_endpoint
from detector_app.cli.terminal import show, tell
from detector_app.engine.check import Engine
from detector_app.engine.result import Progress
from detector_app.engine.service import Service
from detector_app.engine.shelf import check_free, save_named
from detector_app.errors import AppError
from detector_app.llm.endpoint import Endpoint
from detector_app.scans.pace import Control
from detector_app.settings import Settings
from detector_app.verdict.named import checked_name
from detector_app.verdict.thresholds import ESSAYS_NEEDED
from detector_app.wording.calibration import findings_lines, unused_lines
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import destination_words

_TELL_EVERY = 25


def calibrate(options: Namespace, settings: Settings, say: Wording) -> int:
    name, service = checked_name(options.name), Service()
    endpoint = wanted_endpoint(options, settings)
    if not (options.replace or options.preview):
        check_free(name)
    sample = read_sample(plan_of(say, options), Control())
    if sample.unused:
        tell(*unused_lines(say, sample))
    if not sample.essays:
        raise AppError("no_essays")
    if endpoint and options.preview:
        _show_preview(say, sample, endpoint)
        return 0

    def report(step: Progress) -> None:
        if step.total and step.done % _TELL_EVERY == 0:
            tell(f"{say(f'calibrate.{step.stage}')} {step.done}/{step.total}")

    engine = Engine(ready_models(say))
    engine.choose(settings)
    client = service.client(endpoint) if endpoint else None
    findings = Calibrator(engine.setup, client, CancelToken(), report).calibrate(sample)
    for one in findings:
        show(*findings_lines(say, one))
    named = named_profile(name, findings)
    if named is None:
        raise AppError("nothing_calibrated")
    show(say("profiles.saved_command", name=save_named(named, options.replace)))
    return 0


def _show_preview(say: Wording, sample: Sample, endpoint: Endpoint) -> None:
    sent = sending(sample)
    for name, outgoing in sent.outgoing.items():
        show(f"{name}:", *outgoing.passages)
    if sent.outgoing:
        show(destination_words(say, endpoint, sent.requests), say("calibrate.also_sent"))
    else:
        show(say("calibrate.nothing_to_send", needed=ESSAYS_NEEDED))
    show(say("command.requests", count=sent.requests))
