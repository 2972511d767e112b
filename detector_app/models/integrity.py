"""Whether a model's files are still as they were written."""

import zlib
from collections.abc import Iterable
from pathlib import Path

_CHUNK = 1 << 23  # Large, since each one waits for the GIL twice.

Stamp = dict[str, tuple[int, int, int]]
"""Each file's size, time and inode."""


def stamp_of(folder: Path, names: Iterable[str]) -> Stamp:
    """Cheap, and differs once a file has been written to or replaced."""
    found = {name: (folder / name).stat() for name in names}
    return {name: (stat.st_size, stat.st_mtime_ns, stat.st_ino) for name, stat in found.items()}


def crc32_of(path: Path) -> int:
    """Against accidents only. It is read at every start, and SHA-256 is slow on older laptops."""
    crc, buffer = 0, memoryview(bytearray(_CHUNK))
    with path.open("rb") as file:
        while size := file.readinto(buffer):
            crc = zlib.crc32(buffer[:size], crc)
    return crc
