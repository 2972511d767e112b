"""The endpoint's part of a calibration: each essay's rewrites, and a model-written counterpart to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from detector_app.calibration.sample import Distinct, Sample
from detector_app.cancel import CancelToken
from detector_app.engine.consultation import outgoing_of, request_count
from detector_app.llm.client import LlmClient
from detector_app.llm.generate import Generations, generate
from detector_app.llm.outgoing import Outgoing
from detector_app.text.essay import Essay, prepare
from detector_app.verdict.thresholds import ESSAYS_NEEDED

FEWEST_COUNTERPARTS = 30
_COUNTERPARTS_ASKED_ABOUT = 60
"""They only set the signals' weights. Every student's essay is asked about, since those set the thresholds."""


@dataclass(frozen=True)
class Text:
    """An essay and its counterpart are one `group`."""

    essay: Essay
    llm: bool
    group: str
    made: Generations | None = None


@dataclass(frozen=True)
class Sending:
    """The students' text that would be sent, masked and by id, and about how many requests it all takes."""

    outgoing: dict[str, Outgoing]
    requests: int


def sending(sample: Sample) -> Sending:
    """Nothing is sent for a language with too few essays to fit."""
    outgoing: dict[str, Outgoing] = {}
    again = 0
    for essays in sample.essays.values():
        if len(essays) >= ESSAYS_NEEDED:
            own = {name: outgoing_of(essay, "", sample.names) for name, essay in essays.items()}
            again += sum(sent.request_count for sent in list(own.values())[:_COUNTERPARTS_ASKED_ABOUT])
            outgoing |= own
    return Sending(outgoing, request_count(list(outgoing.values())) + again)


def generated(client: LlmClient, outgoing: Outgoing, cancel: CancelToken) -> Generations:
    """For one of many texts: a failure that the next would meet too is raised. The replies so far stay in the cache."""
    made = generate(client, outgoing, cancel, lambda done, total: None)
    if made.error and made.error.final:
        raise made.error
    return made


def with_counterparts(
    essays: Sequence[Essay],
    names: Sequence[str],
    client: LlmClient,
    cancel: CancelToken,
    progress: Callable[[int, int], None],
) -> list[Text]:
    """The essays, and then their counterparts: the model's own answers to the assignments that it infers from them."""
    total = len(essays) + _COUNTERPARTS_ASKED_ABOUT

    def ask(essay: Essay, number: int) -> Generations:
        progress(number, total)
        made = generated(client, outgoing_of(essay, "", names), cancel)
        # A counterpart can get itself as the answer to its assignment, which no handed-in essay would.
        return replace(made, reference=None) if made.reference == essay.original else made

    people = [Text(essay, False, str(number), ask(essay, number)) for number, essay in enumerate(essays)]
    distinct = Distinct()
    for essay in essays:
        distinct.why_not(essay)
    models: list[Text] = []
    for text in people:
        answer = prepare((text.made and text.made.reference) or "")
        if answer.language == text.essay.language and not distinct.why_not(answer):
            made = ask(answer, len(people) + len(models)) if len(models) < _COUNTERPARTS_ASKED_ABOUT else None
            models.append(Text(answer, True, text.group, made))
    return [*people, *models]
