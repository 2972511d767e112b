"""Reads labelled texts: JSON Lines, gzipped or not."""

import gzip
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import regex
from pydantic import TypeAdapter, ValidationError

from detector_app.errors import AppError
from detector_app.text.essay import Essay, prepare

CURRENT_MODEL = "2026-frontier-model"

# Only human texts hold anonymisers' tokens, so a model would learn them. Each becomes an ordinary word.
_PLACEHOLDER = regex.compile(r"@([A-Z]{3,})\d*|Generic_(\w+)|\b([A-Z]+)_NAME\b|#@\w+#")
_STAND_INS = {
    "NUM": ("two", "10", "three", "5"),
    "PERCENT": ("40%", "half", "75%"),
    "MONEY": ("$20", "$5"),
    "MONTH": ("may",),
    "DATE": ("summer", "Friday", "2009"),
    "TIME": ("night", "morning"),
    "LOCATION": ("America", "Ohio", "Florida"),
    "CITY": ("Denver", "Boston"),
    "SCHOOL": ("Lincoln High", "Westfield"),
    "ORGANIZATION": ("Google", "Harvard", "Walmart"),
}
_NAMES = ("Sam", "Maria", "Tyler", "Anna", "Chris", "Jordan", "Emily")


def stable_hash(text: str) -> int:
    return zlib.crc32(text.encode())


def _stand_in(match: regex.Match[str]) -> str:
    if match.lastindex is None:
        return "민수"
    choices = _STAND_INS.get(match[match.lastindex].upper(), _NAMES)
    return choices[stable_hash(match[0]) % len(choices)]


@dataclass(frozen=True)
class Record:
    id: str
    text: str
    label: str
    lang: str
    domain: str | None = None
    generator: str | None = None
    group: str | None = None
    prompt: str | None = None
    writer: str | None = None
    attack: str | None = None
    style: str | None = None
    mirror_of: str | None = None
    truncated: bool | None = None
    llm_start: int | None = None
    rewrites: dict[str, Any] | None = field(default=None, hash=False)

    @cached_property
    def essay(self) -> Essay:
        return prepare(
            _PLACEHOLDER.sub(_stand_in, self.text).replace("\\n", " \n")
        )  # One source spells out its breaks.


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
        yield from ((number, line) for number, line in enumerate(file, 1) if line.strip())


def read_records(folders: Iterable[Path]) -> dict[str, Record]:
    """The texts in the folders, and in their `mirrors` subfolders."""
    adapter, records = TypeAdapter(Record), {}
    for folder in folders:
        paths = sorted([*folder.glob("*.jsonl*"), *folder.glob("mirrors/*.jsonl*")])
        if not paths:
            raise AppError("no_corpus", str(folder))
        for path in paths:
            for number, line in read_lines(path):
                try:
                    record = adapter.validate_json(line)
                except ValidationError as error:
                    raise AppError("bad_record", f"{path}:{number}") from error
                records[record.id] = record
    return records
