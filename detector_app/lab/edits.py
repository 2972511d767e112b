"""Corrections and rewrites of corpus texts. They are stored as edits, so that the texts stay where they are."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pydantic import TypeAdapter

from detector_app.lab.corpus import CURRENT_MODEL, Record, read_lines
from detector_app.llm.generate import Rewrite

Edits = Sequence[tuple[int, int, str]]
"""Each replaces words `start` to `end`, counted between spaces, with its text."""


def apply_edits(text: str, edits: Edits) -> str:
    words = text.split()
    for start, end, new in reversed(edits):
        words[start:end] = new.split()
    return " ".join(words)


@dataclass(frozen=True)
class Correction:
    """A model's correction of the spelling and grammar of a person's whole text."""

    source_id: str
    edits: Edits

    def record(self, source: Record) -> Record:
        text = apply_edits(source.text, self.edits)
        return replace(source, id=f"{source.id}/corrected", text=text, label="polished", generator=CURRENT_MODEL)


@dataclass(frozen=True)
class Consulted:
    """What a model gave as an endpoint: two regenerations of one passage, and its answer to the inferred assignment."""

    source_id: str
    start: int
    end: int
    first: Edits
    second: Edits
    assignment: str
    answer: str

    def rewrite(self, source: Record) -> Rewrite:
        passage = source.text[self.start : self.end]
        first = apply_edits(passage, self.first)
        return Rewrite(passage, first, apply_edits(first, self.second))


def _lines(folders: Iterable[Path], name: str) -> list[str]:
    return [
        line for folder in folders for path in sorted(folder.glob(f"{name}/*.jsonl")) for _, line in read_lines(path)
    ]


def read_corrections(folders: Iterable[Path]) -> dict[str, Correction]:
    found = map(TypeAdapter(Correction).validate_json, _lines(folders, "corrections"))
    return {correction.source_id: correction for correction in found}


def read_consulted(folders: Iterable[Path]) -> dict[str, Consulted]:
    found = map(TypeAdapter(Consulted).validate_json, _lines(folders, "endpoint"))
    return {consulted.source_id: consulted for consulted in found}
