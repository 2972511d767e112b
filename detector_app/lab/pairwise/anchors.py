"""The people's texts that a pairwise set is built on."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from detector_app.documents.sources import Submission, submissions
from detector_app.engine.consultation import outgoing_of
from detector_app.errors import AppError
from detector_app.lab.evaluation.reading import read_labelled
from detector_app.scans.students import class_names
from detector_app.text.essay import prepare
from detector_app.text.segments import words

PREFIX_WORDS = 20


@dataclass(frozen=True)
class Anchor:
    """Masked text only."""

    text: str
    language: str

    @property
    def id(self) -> str:
        """Of the text, since a file's name is often a student's."""
        return f"anchor-{hashlib.sha256(self.text.encode()).hexdigest()[:12]}"

    @property
    def prefix(self) -> str:
        return self.text[: words(self.text)[PREFIX_WORDS - 1].end]


@dataclass(frozen=True)
class Anchors:
    """`passed_over` counts the texts that are not a person's, too short, not prose, or repeats."""

    found: Sequence[Anchor]
    passed_over: int
    unread: Sequence[tuple[str, AppError]]


def read_anchors(paths: Sequence[Path], passages: int) -> Anchors:
    """The first `passages` of each text. JSON Lines may have labels, and then only people's texts are taken."""
    lines = [path for path in paths if path.name.lower().endswith((".jsonl", ".jsonl.gz"))]
    records = read_labelled(lines, label="human")
    essays = [Submission(record.id, record.essay.original) for record in records if record.label == "human"]
    files = list(submissions(path for path in paths if path not in lines))
    names = class_names(essays + files)
    anchors, unread = [], []
    for one in essays + files:
        try:
            anchors.append(_anchor(one.text, passages, names))
        except AppError as error:
            unread.append((str(one.id), error))
    found = [anchor for anchor in dict.fromkeys(anchors) if len(words(anchor.text)) > PREFIX_WORDS]
    return Anchors(found, len(records) + len(files) - len(unread) - len(found), unread)


def _anchor(text: str | AppError, passages: int, names: Sequence[str]) -> Anchor:
    if isinstance(text, AppError):
        raise text
    masked = outgoing_of(prepare(text), "", names)
    return Anchor(" ".join(masked.passages[:passages]), masked.language)
