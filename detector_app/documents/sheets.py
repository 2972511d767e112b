"""Sheets with one essay to a row."""

from dataclasses import dataclass
from pathlib import Path

from detector_app.errors import AppError


@dataclass(frozen=True)
class Columns:
    """Counted from 0, like the headers that `propose_columns` returns."""

    name: int | None
    essay: int


def propose_columns(path: Path) -> tuple[list[str], Columns]:
    raise AppError("unsupported")
