"""Restores the models' weights, whose like vocabulary tables are stored as differences. The installer runs it once.

XLM-R's output layer and multilingual MPNet's table are not copies of XLM-R's own table, since each is scaled and
rounded in its own way; nor is BART's output layer a copy of its table. But each is close to one, rescaled by row and
by column, and what remains compresses far better. Restoring gives back the very same bytes.
"""

import hashlib
import json
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.int8]
Factors = NDArray[np.float32]

RECIPES = "packed.json"
PACKED, FACTORS = ".packed", ".factors"
_CHUNK = 4096


@dataclass(frozen=True)
class Table:
    """Where an 8-bit table lies in a file of the models folder."""

    file: str
    offset: int
    words: int
    width: int
    transposed: bool

    def within(self, content: Bytes) -> Bytes:
        """A view, with a row for each word."""
        flat = content[self.offset : self.offset + self.words * self.width]
        return flat.reshape(self.width, self.words).T if self.transposed else flat.reshape(self.words, self.width)


def chunks(table: Bytes) -> list[slice]:
    return [slice(start, start + _CHUNK) for start in range(0, len(table), _CHUNK)]


def add_prediction(table: Bytes, base: Bytes, factors: Factors, sign: int) -> None:
    """Single IEEE products round alike on every processor, and the sum wraps around, so -1 and 1 undo each other."""
    by_row, by_column = factors[: len(base), None], factors[len(base) :]
    for rows in chunks(table):
        table[rows] += sign * np.rint(base[rows] * by_row[rows] * by_column).clip(-127, 127).astype(np.int8)


def base_of(models: Path, base: Table, table: Table, content: Bytes) -> Bytes:
    return base.within(content if base.file == table.file else np.fromfile(models / base.file, np.int8))


def unpack(models: Path) -> None:
    """A file gets the name that the app looks for only once it is known to be right."""
    for recipe in json.loads((models / RECIPES).read_bytes()):
        packed, factors = (models / (recipe["file"] + suffix) for suffix in (PACKED, FACTORS))
        content = np.frombuffer(bytearray(zlib.decompress(packed.read_bytes())), np.int8)
        if "table" in recipe:
            table, base = Table(**recipe["table"]), Table(**recipe["base"])
            like = base_of(models, base, table, content)
            add_prediction(table.within(content), like, np.fromfile(factors, np.float32), 1)
            factors.unlink()
        if hashlib.sha256(content.data).hexdigest() != recipe["sha256"]:
            raise ValueError(f"{recipe['file']} did not come back as it was")
        packed.unlink()
        (models / recipe["file"]).write_bytes(content.data)
    (models / RECIPES).unlink()


if __name__ == "__main__":
    unpack(Path(sys.argv[1]))
