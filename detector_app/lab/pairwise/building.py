"""Asks for each anchor's continuation, regeneration and re-regeneration."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from detector_app.cancel import CancelToken
from detector_app.lab.pairwise.anchors import Anchor
from detector_app.lab.pairwise.output import Cost, Kind, Line, write_output
from detector_app.llm import prompts
from detector_app.llm.batch import Batch
from detector_app.llm.client import LlmClient
from detector_app.llm.endpoint import EndpointError
from detector_app.llm.prompts import Messages, Request
from detector_app.llm.replies import Usage

REQUESTS_PER_ANCHOR = 3
_SAVED_EVERY = 30
"""Requests. The replies in between are in the client's cache."""


class Builder:
    """Adds to `lines`, an anchor's three at once or none of them, and keeps them in `path`."""

    def __init__(self, client: LlmClient, path: Path, earlier: Sequence[Line]) -> None:
        self.lines, self._path, self._model = list(earlier), path, client.endpoint.model
        self._batch = Batch(client, CancelToken())
        self._spent: defaultdict[Messages, list[Usage]] = defaultdict(list)
        self._saved_at = 0
        client.meter = lambda messages, usage: self._spent[messages].append(usage)

    def build(self, anchors: Sequence[Anchor], progress: Callable[[int, int], None]) -> EndpointError | None:
        """The most telling failure, if an anchor had one. What is finished is saved however this ends."""

        def advance(done: int) -> None:
            progress(done, REQUESTS_PER_ANCHOR * len(anchors))
            if done >= self._saved_at + _SAVED_EVERY:
                self._save(done)

        self._save(0)  # A path that cannot be written is found before anything is paid for.
        try:
            self._batch.run([partial(self._add, anchor) for anchor in anchors], advance)
        finally:
            self._save(0)
        return self._batch.error

    def _save(self, done: int) -> None:
        write_output(self._path, list(self.lines))
        self._saved_at = done

    def _add(self, anchor: Anchor) -> None:
        language = anchor.language
        continued = self._ask("continuation", prompts.continuation(language, anchor.prefix, anchor.text))
        first = self._ask("regeneration", prompts.rewrite(language, anchor.text) if continued else None)
        second = self._ask("regeneration", prompts.rewrite(language, first[0]) if first else None)
        if not (continued and first and second):
            return
        line = partial(Line, lang=language, group=anchor.id, source="essaylens dataset")
        made = partial(line, label="llm", generator=self._model, mirror_of=f"{anchor.id}/human")
        self.lines += [
            line(
                id=f"{anchor.id}/human",
                text=anchor.text,
                label="human",
                rewrites={self._model: first[0]},
                cost=first[1],
            ),
            made(id=f"{anchor.id}/continuation", text=continued[0], cost=continued[1]),
            made(
                id=f"{anchor.id}/regeneration",
                text=first[0],
                attack="regeneration",
                rewrites={self._model: second[0]},
                cost=second[1],
            ),
        ]

    def _ask(self, kind: Kind, request: Request | None) -> tuple[str, Cost] | None:
        reply = self._batch.ask(request)
        if not (request and reply):
            return None
        return reply, Cost(kind=kind, characters=len(reply), usage=_total(self._spent.pop(request.messages, [])))


def _total(tries: Sequence[Usage]) -> Usage | None:
    """A model that thinks may need a second try, and both are paid for."""
    if not tries:
        return None
    read, written = ([getattr(one, name) for one in tries] for name in ("prompt_tokens", "completion_tokens"))
    seconds = round(sum(one.seconds for one in tries), 3)
    return Usage(seconds) if None in read else Usage(seconds, sum(read), sum(written))
