"""An essay's pseudo-pairs (paper 1, Appendix F) and its reference answer (paper 2)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from detector_app.cancel import CancelToken
from detector_app.llm import prompts
from detector_app.llm.batch import Batch
from detector_app.llm.client import LlmClient
from detector_app.llm.endpoint import EndpointError
from detector_app.llm.outgoing import Outgoing
from detector_app.llm.replies import is_rewrite


@dataclass(frozen=True)
class Rewrite:
    """The masked passage, its regeneration, and the regeneration of that."""

    source: str
    first: str
    second: str


@dataclass(frozen=True)
class Generations:
    """A part that failed is None, and `error` is the most telling of the failures.

    `continuation` is a whole passage: the model is asked to start it with the essay's opening.
    """

    rewrites: tuple[Rewrite | None, ...]
    continuation: str | None
    assignment: str | None
    assignment_inferred: bool
    reference: str | None
    error: EndpointError | None


def generate(
    client: LlmClient, outgoing: Outgoing, cancel: CancelToken, progress: Callable[[int, int], None]
) -> Generations:
    """Blocks, and raises only `Cancelled`. `progress` gets (done, total) on the calling thread."""
    batch = Batch(client, cancel)
    language = outgoing.language
    rewrites: list[Rewrite | None] = [None] * len(outgoing.passages)
    assignment = outgoing.assignment or None
    continuation = reference = None
    off_task = False

    def rewrite(source: str | None) -> str | None:
        nonlocal off_task
        text = batch.ask(prompts.rewrite(language, source) if source and not off_task else None)
        if source and text and not is_rewrite(text, source):
            off_task = True
        return text

    def regenerate(index: int, source: str) -> None:
        first = rewrite(source if source.strip() else None)
        second = rewrite(first)
        if first and second:
            rewrites[index] = Rewrite(source, first, second)

    def continue_opening() -> None:
        nonlocal continuation
        continuation = batch.ask(prompts.continuation(language, outgoing.opening))

    def answer_assignment() -> None:
        nonlocal assignment, reference
        assignment = assignment or batch.ask(prompts.inferred_assignment(language, outgoing.excerpt))
        reference = batch.ask(prompts.reference(language, assignment, outgoing.essay) if assignment else None)

    if outgoing.passages:
        regenerations = [partial(regenerate, *passage) for passage in enumerate(outgoing.passages)]
        # The longest job goes first, so that it does not end alone.
        jobs: list[Callable[[], None]] = [answer_assignment, continue_opening, *regenerations]
        batch.run(jobs, lambda done: progress(done, outgoing.request_count))
    if off_task:  # The model may be following orders in the essay, so nothing that it wrote about it is evidence.
        error = batch.error if batch.error and batch.error.final else EndpointError("endpoint_off_task")
        return Generations((None,) * len(rewrites), None, outgoing.assignment or None, False, None, error)
    inferred = assignment is not None and not outgoing.assignment
    return Generations(tuple(rewrites), continuation, assignment, inferred, reference, batch.error)
