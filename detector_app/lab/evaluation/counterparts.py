"""Each text's regeneration and its reference: recorded ones, or an endpoint's."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import replace

from detector_app.calibration.counterparts import generated
from detector_app.cancel import CancelToken
from detector_app.engine.consultation import outgoing_of
from detector_app.lab.corpus import Record, stable_hash
from detector_app.lab.edits import Consulted
from detector_app.lab.evaluation.cases import Case
from detector_app.llm.client import LlmClient
from detector_app.llm.endpoint import EndpointError
from detector_app.llm.outgoing import Outgoing
from detector_app.llm.replies import answer_in
from detector_app.text.essay import Essay, prepare

Rewrites = tuple[tuple[str, str], ...]


def recorded_rewrites(records: Sequence[Record], consulted: Mapping[str, Consulted]) -> dict[Record, Rewrites]:
    """A text's own `rewrites` go first. Of those, the first that all texts have; failing that, one by lot.

    Always taking a text's first could give people one rewriter and models another.
    """
    own = {r: {name: text for name, text in (r.rewrites or {}).items() if isinstance(text, str)} for r in records}
    offered = [rewrites for rewrites in own.values() if rewrites]
    common = [name for first in offered[:1] for name in first if all(name in other for other in offered)]
    found: dict[Record, Rewrites] = {}
    for record, rewrites in own.items():
        if rewrites:
            name = common[0] if common else sorted(rewrites)[stable_hash(record.id) % len(rewrites)]
            try:
                found[record] = ((record.text, answer_in(rewrites[name], record.text)),)
            except EndpointError:  # A refusal is no measurement.
                continue
        elif record.id in consulted and consulted[record.id].end <= len(record.text):
            rewrite = consulted[record.id].rewrite(record)
            found[record] = ((rewrite.source, rewrite.first),)
    return found


def recorded_references(wanting: Iterable[Record], records: Sequence[Record], held: Set[Record]) -> dict[Record, Essay]:
    """Another model-written text of the same group, from the same side of the split."""
    answers = defaultdict(list)
    for record in sorted(records, key=lambda record: (stable_hash(record.id), record.id)):
        if record.label == "llm" and record.group and not record.attack:
            answers[record.group, record in held].append(record)
    found = {}
    for record in wanting:
        others = (other for other in answers[record.group or "", record in held] if _independent(record, other))
        if reference := next((other.essay for other in others if other.essay.passages), None):
            found[record] = reference
    return found


def _independent(record: Record, other: Record) -> bool:
    """Not made from the text, nor the text from it, as a paraphrase is from its generator's answer."""
    made_from_it = record.attack and other.generator == record.generator
    return other != record and other.mirror_of != record.id and not made_from_it


def outgoing(case: Case) -> Outgoing:
    return outgoing_of(case.essay, case.record.prompt or "", ())


def asked(cases: Sequence[Case], client: LlmClient, progress: Callable[[int, int], None]) -> list[Case]:
    """With the endpoint's counterparts in place of the recorded ones."""
    answered = []
    for case in cases:
        made = generated(client, outgoing(case), CancelToken())
        rewrites = tuple((rewrite.source, rewrite.first) for rewrite in made.rewrites if rewrite)
        reference = prepare(made.reference or "")
        answered.append(replace(case, rewrites=rewrites, reference=reference if reference.passages else None))
        progress(len(answered), len(cases))
    return answered
