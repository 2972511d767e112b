"""Where a report may be written, and under what name."""

import os
from itertools import count
from pathlib import Path

import regex
from pathvalidate import sanitize_filename

from detector_app.errors import AppError
from detector_app.files import sole_writer, write_atomically, writing
from detector_app.scans.model import Plan

_UNWRITABLE = "report_unwritable"
_LONGEST_STEM = 100
"""In bytes. It leaves room for the folder within Windows' 260 characters."""


def check_target(plan: Plan, path: Path) -> None:
    """Refuses a file that the scan reads, by whatever name or link it is reached."""
    with writing(path, _UNWRITABLE):
        scanned = (file for given in plan.paths for file in (given, *given.rglob("*")) if file.is_file())
        if path.exists() and any(map(path.samefile, scanned)):
            raise AppError("report_over_essay", str(path))


def would_be_scanned(plan: Plan, path: Path) -> bool:
    """Whether the next run of this plan would take a report at `path` for an essay."""
    return any(path.resolve().is_relative_to(given.resolve()) for given in plan.paths)


def write_report(plan: Plan, path: Path, data: bytes) -> None:
    check_target(plan, path)
    with sole_writer(path.parent), writing(path, _UNWRITABLE):
        write_atomically(path, data)


def write_new(wanted: Path, data: bytes) -> Path:
    """Takes `name (2)` and so on where the name is in use."""
    with sole_writer(wanted.parent), writing(wanted, _UNWRITABLE):
        numbered = (wanted.with_stem(f"{wanted.stem} ({number})") if number > 1 else wanted for number in count(1))
        path = next(path for path in numbered if not os.path.lexists(path))
        write_atomically(path, data)
    return path


def safe_stem(name: str) -> str:
    """Valid on Windows, macOS and Linux, and not hidden."""
    visible = regex.sub(r"[\p{C}/\\]", "_", name).lstrip(". ")
    return sanitize_filename(visible, "_", max_len=_LONGEST_STEM, fs_encoding="utf-8") or "_"
