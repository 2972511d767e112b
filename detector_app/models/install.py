"""Installs models: download, export, check, and only then make them visible."""

import hashlib
import logging
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from detector_app.background import in_background, result_of
from detector_app.cancel import CancelToken
from detector_app.errors import AppError
from detector_app.files import write_atomically, writing
from detector_app.models.download import WEIGHT_FILES, download
from detector_app.models.installed import EXPORT_VERSION, MISMATCH_STATUS, Manifest, ModelFolder
from detector_app.models.integrity import crc32_of
from detector_app.models.registry import DEFAULT_MODELS, ModelSpec

_log = logging.getLogger(__name__)
_SCRATCH = "unfinished-"

Stage = Literal["download", "export", "pack", "unpack"]


@dataclass(frozen=True)
class InstallProgress:
    """Model `number` of `count`. `done` and `total` are bytes, and 0 where there is nothing to count."""

    model: str
    number: int
    count: int
    stage: Stage
    done: int = 0
    total: int = 0


Report = Callable[[InstallProgress], None]


def can_convert() -> bool:
    """False in the installers, which leave PyTorch out."""
    return all(map(find_spec, ("torch", "transformers", "sentence_transformers", "onnx")))


def install_models(
    folder: ModelFolder, cancel: CancelToken, report: Report, specs: Sequence[ModelSpec] = DEFAULT_MODELS
) -> list[AppError]:
    """Installs those that are absent or damaged. Returns why any optional model was left out."""
    skipped = []
    with sole_installer(folder):
        for spec in specs:
            cancel.check()
            with suppress(AppError):
                folder.verified(spec)
        absent = [spec for spec in specs if not folder.manifest(spec)]
        for spec in set(specs) - set(absent):  # A crash may have come before their downloads were removed.
            shutil.rmtree(_download_path(folder, spec), ignore_errors=True)
        for number, spec in enumerate(absent, 1):
            try:
                _install_from_hub(folder, spec, cancel, report, number, len(absent))
            except AppError as error:
                if spec.required:
                    raise
                skipped.append(error)
    return skipped


def install_from_folder(
    folder: ModelFolder, spec: ModelSpec, source: Path, cancel: CancelToken, report: Report
) -> None:
    """Installs a copy of the model that the user already has. `source` is only read."""
    if not can_convert():
        raise AppError("cannot_convert", spec.name)
    with sole_installer(folder):
        report(InstallProgress(spec.name, 1, 1, "export"))
        _install(folder, spec, source, _weights_sha256(spec, source, cancel), None, cancel)


@contextmanager
def sole_installer(folder: ModelFolder) -> Iterator[None]:
    """Also removes what a crash left."""
    with writing(folder.root):
        folder.root.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(folder.root / "install.lock", blocking=False):
                for scratch in folder.root.glob(f"{_SCRATCH}*"):
                    shutil.rmtree(scratch, ignore_errors=True)
                yield
        except Timeout as error:
            raise AppError("install_busy") from error


def _install_from_hub(
    folder: ModelFolder, spec: ModelSpec, cancel: CancelToken, report: Report, number: int, count: int
) -> None:
    if not can_convert():
        raise AppError("cannot_convert", spec.name)
    source = _download_path(folder, spec)
    download(
        spec,
        source,
        cancel,
        lambda *size: report(InstallProgress(spec.name, number, count, "download", *size)),
    )
    report(InstallProgress(spec.name, number, count, "export"))
    try:
        weights_sha256 = _weights_sha256(spec, source, cancel)
        if spec.sha256 not in (None, weights_sha256):
            raise AppError("download_failed", spec.name)
        _install(folder, spec, source, weights_sha256, spec.revision, cancel)
    except AppError as error:
        # The files may be the cause, as when a proxy answers with a page of its own. Proven weights are not.
        proven = WEIGHT_FILES if spec.sha256 and error.code != "download_failed" else ()
        for file in source.rglob("*"):
            if file.is_file() and file.name not in proven:
                file.unlink()
        raise
    shutil.rmtree(source)


def _download_path(folder: ModelFolder, spec: ModelSpec) -> Path:
    return folder.root / "downloads" / f"{spec.key}-{spec.revision}"


def _weights_sha256(spec: ModelSpec, source: Path, cancel: CancelToken) -> str:
    found = [source / name for name in WEIGHT_FILES if (source / name).is_file()]
    if not (found and (source / "config.json").is_file() and (source / "tokenizer.json").is_file()):
        raise AppError("not_a_model", spec.name)

    def digest() -> str:
        with found[0].open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()

    return result_of(in_background(digest), cancel)


def _install(
    folder: ModelFolder, spec: ModelSpec, source: Path, weights_sha256: str, revision: str | None, cancel: CancelToken
) -> None:
    def convert(staging: Path) -> Manifest:
        return Manifest(
            weights_sha256=weights_sha256,
            export_version=EXPORT_VERSION,
            graph_version=spec.graph_version,
            revision=revision,
            export_error=_export(spec, source, staging, cancel),
            file_sizes={file.name: file.stat().st_size for file in staging.iterdir()},
            file_crc32={file.name: crc32_of(file) for file in staging.iterdir()},
        )

    publish(folder, spec, convert)


def publish(folder: ModelFolder, spec: ModelSpec, fill: Callable[[Path], Manifest]) -> None:
    """Installs what `fill` writes into an empty folder. All is written before anything installed is moved."""
    with tempfile.TemporaryDirectory(prefix=_SCRATCH, dir=folder.root, ignore_cleanup_errors=True) as scratch:
        staging, draft = Path(scratch, "export"), Path(scratch, "manifest")
        staging.mkdir()
        manifest = fill(staging)
        write_atomically(draft, manifest.model_dump_json(indent=1).encode())
        target = folder.export_path(spec, manifest)
        target.parent.mkdir(exist_ok=True)
        if target.exists():  # Moved, since Windows would delete only the part that is not in use.
            target.replace(Path(scratch, "replaced"))
        staging.replace(target)
        draft.replace(folder.manifest_path(spec))
    for stale in set(target.parent.iterdir()) - {target}:
        shutil.rmtree(stale, ignore_errors=True)


def _export(spec: ModelSpec, source: Path, target: Path, cancel: CancelToken) -> float:
    """In another process, which can be stopped at once and gives PyTorch's memory back."""
    command = [sys.executable, "-P", "-m", "detector_app.models.export", spec.key, str(source), str(target)]
    hidden = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, creationflags=hidden)
    try:
        output, errors = result_of(in_background(process.communicate), cancel)
    finally:
        process.kill()
        process.wait()
    if process.returncode:
        _log.error("Export of %s failed:\n%s", spec.key, errors[-4000:].decode(errors="replace"))
        raise AppError("export_mismatch" if process.returncode == MISMATCH_STATUS else "export_failed", spec.name)
    return float(output.splitlines()[-1])
