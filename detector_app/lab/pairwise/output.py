"""A pairwise set as a file in the corpus's format."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from detector_app.errors import AppError
from detector_app.files import write_atomically, writing
from detector_app.llm.replies import Usage

Kind = Literal["continuation", "regeneration"]


class Cost(BaseModel, frozen=True):
    """Of one reply. `usage` is None for one that was stored, and so cost nothing."""

    kind: Kind
    characters: int
    usage: Usage | None


class Line(BaseModel, frozen=True, extra="forbid"):
    """`rewrites` is by the model's name. `cost` is that of the rewrite, or else of the text itself."""

    id: str
    text: str
    label: Literal["human", "llm"]
    lang: str
    group: str
    source: Literal["essaylens dataset"]
    generator: str | None = None
    mirror_of: str | None = None
    attack: Literal["regeneration"] | None = None
    rewrites: dict[str, str] | None = None
    cost: Cost


def read_output(path: Path, model: str) -> list[Line]:
    """What an earlier run made. Any other file is refused, since it would be overwritten."""
    try:
        lines = [Line.model_validate_json(line) for line in path.read_bytes().splitlines() if line.strip()]
    except FileNotFoundError:
        return []
    except (OSError, ValidationError) as error:
        raise AppError("not_a_pairwise_set", str(path)) from error
    if other := next((line.generator for line in lines if line.generator not in (None, model)), None):
        raise AppError("pairwise_other_model", other)
    return lines


def write_output(path: Path, lines: Iterable[Line]) -> None:
    ordered = sorted(lines, key=lambda line: line.id)
    with writing(path):
        write_atomically(path, "".join(f"{line.model_dump_json(exclude_defaults=True)}\n" for line in ordered).encode())


def anchor_ids(lines: Sequence[Line]) -> set[str]:
    return {line.group for line in lines}
