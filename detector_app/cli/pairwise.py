"""`essaylens dataset`."""

import json
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial
from typing import get_args

from detector_app.cancel import CancelToken
from detector_app.cli.counting import show_count
from detector_app.cli.sending import request_words, required_endpoint
from detector_app.cli.terminal import show, tell
from detector_app.engine.service import Service
from detector_app.errors import AppError
from detector_app.lab.pairwise.anchors import PREFIX_WORDS, read_anchors
from detector_app.lab.pairwise.building import REQUESTS_PER_ANCHOR, Builder
from detector_app.lab.pairwise.costs import costs_of
from detector_app.lab.pairwise.output import Kind, Line, anchor_ids, read_output
from detector_app.llm.echo import echo_check, probes
from detector_app.settings import Settings
from detector_app.wording.catalogue import Wording


def build_dataset(options: Namespace, settings: Settings, say: Wording) -> int:
    """Goes on past a file that cannot be read or an anchor that is refused, and then returns 1."""
    endpoint = required_endpoint(settings)
    lines = read_output(options.output, endpoint.model)
    anchors = read_anchors(options.paths, options.passages)
    for name, error in anchors.unread:
        tell(f"{name}: {say.error(error)}")
    if anchors.passed_over:
        tell(say("dataset.passed_over", count=anchors.passed_over, words=PREFIX_WORDS))
    if not anchors.found:
        raise AppError("no_anchors")
    wanted, done = anchors.found[: options.limit], anchor_ids(lines)
    waiting = [anchor for anchor in wanted if anchor.id not in done]
    languages = sorted({anchor.language for anchor in waiting})
    requests = REQUESTS_PER_ANCHOR * len(waiting) + sum(len(probes(language)) for language in languages)
    tell(say("dataset.plan", count=len(wanted), done=len(wanted) - len(waiting)))
    tell(request_words(say, endpoint, requests))
    if options.preview:
        for anchor in waiting:
            show(anchor.id, anchor.text)
        show(say("command.requests", count=requests))
        return int(bool(anchors.unread))
    client = Service().client(endpoint)
    # The built-in texts go first: with a wrong key or address, no essay is sent.
    if not all(echo_check(client, language, CancelToken()) for language in languages):
        tell(say("dataset.weak_endpoint"))
    builder = Builder(client, options.output, lines)
    failure = builder.build(waiting, partial(show_count, endpoint.host))
    _show_costs(say, options, builder.lines)
    if failure:
        missing = {anchor.id for anchor in waiting} - anchor_ids(builder.lines)
        tell(say("dataset.unfinished", count=len(missing)), say.error(failure))
    return int(bool(failure or anchors.unread))


def _show_costs(say: Wording, options: Namespace, lines: Sequence[Line]) -> None:
    tell(say("dataset.written", count=len(anchor_ids(lines)), path=options.output))
    for kind in get_args(Kind) if lines else ():
        costs = asdict(costs_of(lines, kind))
        if options.json:
            print(json.dumps({"kind": kind, **costs}))
            continue
        show(
            say(f"dataset.{kind}", **costs),
            say("dataset.latency", **costs) if costs["timed"] else "",
            say("dataset.no_tokens") if costs["mean_tokens"] is None else say("dataset.tokens", **costs),
        )
