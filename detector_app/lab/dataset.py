"""One language's labelled texts, as training and calibration see them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from detector_app.errors import AppError
from detector_app.lab.corpus import Record, read_records
from detector_app.lab.edits import Consulted, read_consulted, read_corrections
from detector_app.lab.splits import FOLDS, TEST, Item, select


@dataclass(frozen=True)
class Dataset:
    """People's texts that a model corrected have the label `polished`, and count as people's in training."""

    language: str
    records: dict[str, Record]
    development: list[Item]
    test: list[Item]
    consulted: dict[str, Consulted]


def load_dataset(folders: Sequence[Path], language: str) -> Dataset:
    records, corrections = read_records(folders), read_corrections(folders)
    items = select(records, language)
    items += [
        replace(item, record=corrections[item.record.id].record(item.record))
        for item in items
        if item.record.id in corrections
    ]
    development = [item for item in items if item.fold != TEST]
    if len({(item.fold, item.is_llm) for item in development}) < 2 * FOLDS:
        raise AppError("no_corpus", ", ".join(map(str, folders)))
    return Dataset(language, records, development, [i for i in items if i.fold == TEST], read_consulted(folders))
