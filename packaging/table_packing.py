"""Stores vocabulary tables as their differences from a like one. tables.py restores them."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import onnx

from tables import RECIPES, Bytes, Factors, Table, add_prediction, base_of, chunks

_EMBEDDINGS = ("word_embeddings.integers", "embed_tokens.integers")
_OUTPUT_LAYERS = ("lm_head.integers", "head.decoder.integers")
_FITTED_ROWS = 2500
_ROUNDS = 4


def pack(models: Path, keys: Sequence[str]) -> None:
    """The first table of each shape, in the order of the models' `keys`, is the base of the others."""
    bases: dict[tuple[int, int], Table] = {}
    tables = [table for key in keys for graph in sorted(models.glob(f"{key}/*/*.onnx")) for table in _in(models, graph)]
    pairs = [(table, bases.setdefault((table.words, table.width), table)) for table in tables]
    recipes = [_pack(models, table, base) for table, base in pairs if table is not base]
    (models / RECIPES).write_text(json.dumps(recipes), "utf-8")


def _in(models: Path, graph: Path) -> Iterator[Table]:
    for tensor in onnx.load(graph, load_external_data=False).graph.initializer:
        place = {entry.key: entry.value for entry in tensor.external_data}
        if place and tensor.name.endswith(_EMBEDDINGS + _OUTPUT_LAYERS):
            file, transposed = graph.with_name(place["location"]), tensor.name.endswith(_OUTPUT_LAYERS)
            words, width = tensor.dims[:: -1 if transposed else 1]
            yield Table(file.relative_to(models).as_posix(), int(place["offset"]), words, width, transposed)


def _pack(models: Path, table: Table, base: Table) -> dict[str, object]:
    content = np.fromfile(models / table.file, np.int8)
    recipe = {"table": asdict(table), "base": asdict(base), "sha256": hashlib.sha256(content.data).hexdigest()}
    own, like = table.within(content), base_of(models, base, table, content)
    factors = _fit(own, like)
    add_prediction(own, like, factors, -1)
    for array, path in zip((content, factors), table.packed_paths(models), strict=True):
        array.tofile(path)
    (models / table.file).unlink()
    return dict(recipe)


def _fit(table: Bytes, base: Bytes) -> Factors:
    """The factors of the rows and then of the columns, by alternating least squares."""
    sample = slice(None, None, len(table) // _FITTED_ROWS + 1)
    by_column = np.ones(table.shape[1], np.float32)
    for _ in range(_ROUNDS):
        by_row = _slopes(table[sample], base[sample] * by_column, 1)
        by_column = _slopes(table[sample], base[sample] * by_row[:, None], 0)
    return np.concatenate([*(_slopes(table[rows], base[rows] * by_column, 1) for rows in chunks(table)), by_column])


def _slopes(wanted: Bytes, given: Factors, axis: int) -> Factors:
    slopes: Factors = (wanted * given).sum(axis) / np.maximum((given * given).sum(axis), 1e-9)
    return slopes
