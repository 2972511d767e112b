"""Model packs: an installed model as one ZIP file, for computers that cannot fetch or convert it."""

import hashlib
import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, is_zipfile

import regex
from pathvalidate import is_valid_filename
from pydantic import BaseModel

from detector_app.cancel import CancelToken
from detector_app.errors import AppError
from detector_app.files import writing
from detector_app.models.install import InstallProgress, Report, Stage, publish, sole_installer
from detector_app.models.installed import Export, Manifest, ModelFolder, open_model
from detector_app.models.probe import probe
from detector_app.models.registry import MODELS, ModelSpec

SUFFIX = ".modelpack"
MAX_BYTES = 2_000_000_000
"""Unpacked."""

_FORMAT = 1
_INDEX = "pack.json"
_MAX_INDEX_BYTES = 10_000
_CHUNK = 1 << 22
_FILE_NAME = regex.compile(r"[a-z0-9][a-z0-9_.-]{0,63}")
_SHA256 = regex.compile(r"[0-9a-f]{64}")

Count = Callable[[int], None]


class _Versioned(BaseModel, frozen=True):
    format: int


class _Index(_Versioned, frozen=True):
    model: str
    manifest: Manifest
    sha256: dict[str, str]


def write_pack(folder: ModelFolder, spec: ModelSpec, file: Path, cancel: CancelToken, report: Report) -> None:
    """Replaces no file but an earlier pack."""
    found = folder.verified(spec)
    count = _counter(spec, "pack", found.manifest, cancel, report)
    draft = Path(f"{file}.essaylens-part")  # Always the same, so that the next try replaces what a crash left.
    with writing(file), ExitStack() as afterwards:
        afterwards.callback(draft.unlink, missing_ok=True)
        if file.exists() and not _is_pack(file):
            raise AppError("pack_over_file", str(file))
        with ZipFile(draft, "w") as archive:
            hashes = {}
            for name in found.manifest.file_sizes:
                with (found.path / name).open("rb") as source, archive.open(name, "w") as member:
                    hashes[name] = _copy(iter(partial(source.read, _CHUNK), b""), member, count)
            index = _Index(format=_FORMAT, model=spec.key, manifest=found.manifest, sha256=hashes)
            archive.writestr(_INDEX, index.model_dump_json(indent=1))
        draft.replace(file)


def import_pack(folder: ModelFolder, file: Path, cancel: CancelToken, report: Report) -> ModelSpec:
    """The hashes show that the pack arrived whole, not who made it."""
    if not file.is_file():
        raise AppError("pack_not_found", str(file))
    with _failing_as("not_a_pack"):
        archive = ZipFile(file)
    with archive:
        index = _read_index(archive)
        spec, manifest = MODELS[index.model], index.manifest
        count = _counter(spec, "unpack", manifest, cancel, report)

        def unpack(staging: Path) -> Manifest:
            for name, size in manifest.file_sizes.items():
                with (staging / name).open("wb") as target:
                    if _copy(_chunks(archive, name), target, count) != index.sha256[name] or target.tell() != size:
                        raise AppError("pack_damaged")
            if not _runs(spec, Export.at(staging, manifest)):
                raise AppError("pack_damaged")
            cancel.check()
            return manifest

        with sole_installer(folder):
            publish(folder, spec, unpack)
    return spec


def _is_pack(file: Path) -> bool:
    if not is_zipfile(file):
        return False
    with _failing_as("pack_over_file", str(file)), ZipFile(file) as archive:
        return _INDEX in archive.namelist()


def _read_index(archive: ZipFile) -> _Index:
    """Returns it only if all that it names is safe to write."""
    # zipfile unpacks other methods without a bound on memory.
    methods = {info.compress_type for info in archive.infolist()}
    if _INDEX not in archive.namelist() or methods - {ZIP_STORED, ZIP_DEFLATED}:
        raise AppError("not_a_pack")
    with _failing_as("pack_damaged"), archive.open(_INDEX) as member:
        text = member.read(_MAX_INDEX_BYTES)
        if _Versioned.model_validate_json(text).format != _FORMAT:
            raise AppError("pack_version")
        index = _Index.model_validate_json(text)
    if index.model not in MODELS or not index.manifest.is_current(MODELS[index.model]):
        raise AppError("pack_version")
    sizes = index.manifest.file_sizes
    if sum(sizes.values()) > MAX_BYTES:
        raise AppError("pack_too_large")
    # A member gives no more bytes than the archive states for it.
    stated = {info.filename: info.file_size for info in archive.infolist()}
    if not (
        _SHA256.fullmatch(index.manifest.weights_sha256)  # It names the model's folder.
        and all(_FILE_NAME.fullmatch(name) and is_valid_filename(name, "universal") for name in sizes)
        and sizes.items() <= stated.items()
        and sizes.keys() == index.sha256.keys()
    ):
        raise AppError("pack_damaged")
    return index


def _chunks(archive: ZipFile, name: str) -> Iterator[bytes]:
    with _failing_as("pack_damaged"), archive.open(name) as member:
        yield from iter(partial(member.read, _CHUNK), b"")


def _copy(chunks: Iterator[bytes], target: IO[bytes], count: Count) -> str:
    digest = hashlib.sha256()
    for chunk in chunks:
        digest.update(chunk)
        count(target.write(chunk))
    return digest.hexdigest()


def _runs(spec: ModelSpec, export: Export) -> bool:
    """No error is passed on: its traceback would keep the files open, and Windows could not remove them."""
    try:
        return export.is_sound() and math.isfinite(probe(open_model(spec, export)))
    except Exception:
        return False


def _counter(spec: ModelSpec, stage: Stage, manifest: Manifest, cancel: CancelToken, report: Report) -> Count:
    done, total = 0, sum(manifest.file_sizes.values())

    def count(size: int) -> None:
        nonlocal done
        cancel.check()
        done += size
        report(InstallProgress(spec.name, 1, 1, stage, done, total))

    return count


@contextmanager
def _failing_as(code: str, detail: str = "") -> Iterator[None]:
    """zipfile and its decompressors each have their own ways to fail on a broken file."""
    try:
        yield
    except AppError:
        raise
    except Exception as error:
        raise AppError(code, detail) from error
