"""The endpoint's part of a check, run beside the local work."""

from collections.abc import Callable, Sequence
from typing import Self

from detector_app.background import in_background, result_of
from detector_app.cancel import CancelToken
from detector_app.engine.result import EndpointReport, Progress, Stage
from detector_app.llm import outgoing, prompts
from detector_app.llm.client import LlmClient
from detector_app.llm.echo import echo_check, probes
from detector_app.llm.endpoint import Endpoint, EndpointError
from detector_app.llm.generate import generate
from detector_app.text.essay import Essay


def outgoing_of(essay: Essay, assignment: str, names: Sequence[str]) -> outgoing.Outgoing:
    """All that would be sent, masked."""
    return outgoing.prepare(essay.original, [p.text for p in essay.passages], essay.language, assignment, names)


def identity(endpoint: Endpoint) -> str:
    """What a profile is fitted on. With the host, since another server may give another model the same name."""
    return f"{endpoint.model.strip()} ({'localhost' if endpoint.is_loopback else endpoint.host})"


def request_count(essays: Sequence[outgoing.Outgoing]) -> int:
    """With nothing cached. A class shares the answers to a given assignment, and the echo check."""
    references = [prompts.reference(sent.language, sent.assignment, sent.essay) for sent in essays if sent.assignment]
    echoes = sum(len(probes(language)) for language in {sent.language for sent in essays})
    return sum(sent.request_count for sent in essays) - len(references) + len(set(references)) + echoes


class Consultation:
    """Starts at once. Leaving the `with` block stops whatever has not been sent."""

    def __init__(self, client: LlmClient, sent: outgoing.Outgoing) -> None:
        self._stop = CancelToken()
        self._progress = Progress(Stage.ENDPOINT, 0, sent.request_count)
        self._future = in_background(lambda: self._ask(client, sent))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self._stop.cancel()

    def report(self, cancel: CancelToken, progress: Callable[[Progress], None]) -> EndpointReport:
        return result_of(self._future, cancel, lambda: progress(self._progress))

    def _ask(self, client: LlmClient, sent: outgoing.Outgoing) -> EndpointReport:
        model = client.endpoint.model
        try:  # The built-in texts go first: with a wrong key or address, no essay is sent.
            passed = echo_check(client, sent.language, self._stop)
        except EndpointError as error:
            return EndpointReport(model, error=error.code)
        generations = generate(client, sent, self._stop, self._advance)
        return EndpointReport(model, generations, passed, generations.error.code if generations.error else None)

    def _advance(self, done: int, total: int) -> None:
        self._progress = Progress(Stage.ENDPOINT, done, total)
