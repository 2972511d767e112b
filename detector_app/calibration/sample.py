"""Reads the essays that a teacher knows to be students' own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from detector_app.documents.sources import submissions
from detector_app.errors import AppError
from detector_app.scans.model import Plan
from detector_app.scans.overlap import grams, share_within
from detector_app.scans.pace import Control, Phase, ScanProgress
from detector_app.scans.shared_text import shared_sentences
from detector_app.scans.students import class_names
from detector_app.text.essay import Essay, prepare
from detector_app.text.language import LANGUAGES
from detector_app.verdict.thresholds import band_edges

_GRAM_BYTES = {"ko": 36, "th": 72}
"""About six words, as 30 bytes are in the Latin alphabet."""
_REPEATED_SHARE = 0.5


class Unused(StrEnum):
    DUPLICATE = "duplicate"
    TOO_SHORT = "too_short"
    OTHER_LANGUAGE = "other_language"


@dataclass(frozen=True)
class Sample:
    """`essays` is by language and then by id. `names` are to be masked in whatever is sent."""

    essays: Mapping[str, Mapping[str, Essay]]
    unused: Sequence[tuple[str, Unused | AppError]]
    names: tuple[str, ...]


class Distinct:
    """Lets each essay count once, also as another draft or in another format."""

    def __init__(self) -> None:
        self._seen: set[bytes] = set()

    def why_not(self, essay: Essay) -> Unused | None:
        """None for an essay that counts, which is then remembered."""
        if essay.length < band_edges(essay.language)[0]:
            return Unused.TOO_SHORT
        if essay.language not in LANGUAGES:
            return Unused.OTHER_LANGUAGE
        own = grams(" ".join(passage.text for passage in essay.passages), _GRAM_BYTES.get(essay.language, 30))
        if share_within(own, self._seen) > _REPEATED_SHARE:
            return Unused.DUPLICATE
        self._seen |= own
        return None


def read_sample(plan: Plan, control: Control) -> Sample:
    """As a scan reads them, so that the assignment and the text that most files share are left out."""
    texts, sources = {}, []
    unused: list[tuple[str, Unused | AppError]] = []
    for one in submissions(plan.paths, control.cancel, plan.columns):
        sources.append(one)
        if isinstance(one.text, AppError):
            unused.append((str(one.id), one.text))
        else:
            texts[str(one.id)] = one.text
        control.report(ScanProgress(Phase.READING, len(sources)))
    set_text = (plan.assignment, *(() if plan.keep_shared else shared_sentences(texts.values, plan.assignment)))
    essays: dict[str, dict[str, Essay]] = {}
    distinct = Distinct()
    for name, text in texts.items():
        control.between_essays()
        essay = prepare(text, set_text)
        if why_not := distinct.why_not(essay):
            unused.append((name, why_not))
        else:
            essays.setdefault(essay.language, {})[name] = essay
    return Sample(essays, unused, class_names(sources))
