"""Compresses the models' weights, storing like vocabulary tables once. unpack_weights.py restores them."""

import hashlib
import json
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import onnx

from host import remove
from unpack_weights import FACTORS, PACKED, RECIPES, Bytes, Factors, Table, add_prediction, base_of, chunks

_EMBEDDINGS = ("word_embeddings.integers", "embed_tokens.integers")
_OUTPUT_LAYERS = ("lm_head.integers", "head.decoder.integers")
_FITTED_ROWS = 2500
_ROUNDS = 4


def pack(models: Path, keys: Sequence[str]) -> None:
    """The first table of each shape, in the order of the models' `keys`, is the base of the others."""
    bases: dict[tuple[int, int], Table] = {}
    recipes = []
    files = [file for key in keys for file in sorted(models.glob(f"{key}/*/*.data"))]
    for file in files:
        content = np.fromfile(file, np.int8)
        recipe: dict[str, object] = {"file": _name(models, file), "sha256": hashlib.sha256(content.data).hexdigest()}
        for table in _in(models, file.with_suffix(".onnx")):
            base = bases.setdefault((table.words, table.width), table)
            if base is not table and "table" not in recipe:
                own, like = table.within(content), base_of(models, base, table, content)
                factors = _fit(own, like)
                add_prediction(own, like, factors, -1)
                factors.tofile(f"{file}{FACTORS}")
                recipe |= {"table": asdict(table), "base": asdict(base)}
        # Weights do not repeat themselves, and a search for repeats would take ten times as long.
        deflate = zlib.compressobj(strategy=zlib.Z_RLE)
        Path(f"{file}{PACKED}").write_bytes(deflate.compress(content.data) + deflate.flush())
        recipes.append(recipe)
    remove(files)
    (models / RECIPES).write_text(json.dumps(recipes), "utf-8")


def _name(models: Path, file: Path) -> str:
    return file.relative_to(models).as_posix()


def _in(models: Path, graph: Path) -> Iterator[Table]:
    for tensor in onnx.load(graph, load_external_data=False).graph.initializer:
        place = {entry.key: entry.value for entry in tensor.external_data}
        if place and tensor.name.endswith(_EMBEDDINGS + _OUTPUT_LAYERS):
            file, transposed = graph.with_name(place["location"]), tensor.name.endswith(_OUTPUT_LAYERS)
            words, width = tensor.dims[:: -1 if transposed else 1]
            yield Table(_name(models, file), int(place["offset"]), words, width, transposed)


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
