"""`--name-column` and `--essay-column`."""

import unicodedata
from collections.abc import Sequence
from pathlib import Path

from detector_app.cli.terminal import tell
from detector_app.documents.sheets import Columns, column_letter, propose_columns
from detector_app.errors import AppError
from detector_app.wording.catalogue import Wording


def chosen_columns(say: Wording, paths: Sequence[Path], name: str | None, essay: str | None) -> dict[Path, Columns]:
    """For each of the paths that is a sheet. A column that was not chosen is the proposed one."""
    chosen = {}
    for path in paths:
        try:
            headers, proposal = propose_columns(path)
        except AppError:  # Not a sheet, or a bad one: the scan says which.
            continue
        chosen[path] = columns = Columns(
            _index(headers, name) if name else proposal.name, _index(headers, essay) if essay else proposal.essay
        )
        names = "-" if columns.name is None else headers[columns.name]
        tell(say("command.columns", file=path, essay=headers[columns.essay], name=names))
    if not chosen:
        raise AppError("no_sheet")
    return chosen


def _index(headers: list[str], wanted: str) -> int:
    """A header counts before a letter."""
    letters = [column_letter(index) for index in range(len(headers))]
    for names in (headers, letters):
        found = [index for index, name in enumerate(names) if _folded(name) == _folded(wanted)]
        if len(found) == 1:
            return found[0]
    listed = (f"{letter} ({header:.30})" for letter, header in zip(letters, headers, strict=True))
    raise AppError("no_such_column", ", ".join(listed))


def _folded(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).casefold().split()
