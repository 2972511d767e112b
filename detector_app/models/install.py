"""Installs models: download, export, check, and only then make them visible."""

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

from detector_app.cancel import CancelToken
from detector_app.errors import AppError
from detector_app.files import write_atomically
from detector_app.models.download import WEIGHT_FILES, download, file_sha256
from detector_app.models.installed import EXPORT_VERSION, MISMATCH_STATUS, Manifest, ModelFolder
from detector_app.models.registry import DEFAULT_MODELS, ModelSpec

_log = logging.getLogger(__name__)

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
    """Installs those that are absent. Returns why any optional model was left out."""
    skipped = []
    with sole_installer(folder):
        absent = [spec for spec in specs if not folder.manifest(spec)]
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
        _install(folder, spec, source, None, cancel)


@contextmanager
def sole_installer(folder: ModelFolder) -> Iterator[None]:
    try:
        folder.root.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.root / "install.lock", blocking=False):
            yield
    except Timeout as error:
        raise AppError("install_busy") from error
    except OSError as error:
        raise AppError("cannot_write", str(folder.root)) from error


def _install_from_hub(
    folder: ModelFolder, spec: ModelSpec, cancel: CancelToken, report: Report, number: int, count: int
) -> None:
    if not can_convert():
        raise AppError("cannot_convert", spec.name)
    source = folder.root / "downloads" / f"{spec.key}-{spec.revision}"
    download(
        spec,
        source,
        cancel,
        lambda *size: report(InstallProgress(spec.name, number, count, "download", *size)),
    )
    report(InstallProgress(spec.name, number, count, "export"))
    try:
        if spec.sha256 not in (None, file_sha256(_weights(spec, source))):
            raise AppError("download_failed", spec.name)
        _install(folder, spec, source, spec.revision, cancel)
    except AppError:
        shutil.rmtree(source)  # The files may be the cause, as when a proxy answers with a page of its own.
        raise
    shutil.rmtree(source)


def _weights(spec: ModelSpec, source: Path) -> Path:
    found = [source / name for name in WEIGHT_FILES if (source / name).is_file()]
    if not (found and (source / "config.json").is_file() and (source / "tokenizer.json").is_file()):
        raise AppError("not_a_model", spec.name)
    return found[0]


def _install(folder: ModelFolder, spec: ModelSpec, source: Path, revision: str | None, cancel: CancelToken) -> None:
    weights_sha256 = file_sha256(_weights(spec, source))

    def convert(staging: Path) -> Manifest:
        return Manifest(
            weights_sha256=weights_sha256,
            export_version=EXPORT_VERSION,
            revision=revision,
            export_error=_export(spec, source, staging, cancel),
            file_sizes={file.name: file.stat().st_size for file in staging.iterdir()},
        )

    publish(folder, spec, convert)


def publish(folder: ModelFolder, spec: ModelSpec, fill: Callable[[Path], Manifest]) -> None:
    """Installs what `fill` writes into an empty folder. If that fails, nothing has changed."""
    exports = folder.root / spec.key
    exports.mkdir(exist_ok=True)
    try:
        with tempfile.TemporaryDirectory(dir=exports, ignore_cleanup_errors=True) as scratch:
            staging = Path(scratch, "export")
            staging.mkdir()
            manifest = fill(staging)
            target = folder.export_path(spec, manifest)
            if target.exists():  # Moved, since Windows would delete only the part that is not in use.
                target.replace(Path(scratch, "replaced"))
            staging.replace(target)
    finally:
        with suppress(OSError):
            exports.rmdir()  # Only if it is empty.
    write_atomically(folder.manifest_path(spec), manifest.model_dump_json(indent=1).encode())
    for stale in set(exports.iterdir()) - {target}:
        shutil.rmtree(stale, ignore_errors=True)


def _export(spec: ModelSpec, source: Path, target: Path, cancel: CancelToken) -> float:
    """In another process, which can be stopped at once and gives PyTorch's memory back."""
    command = [sys.executable, "-P", "-m", "detector_app.models.export", spec.key, str(source), str(target)]
    hidden = getattr(subprocess, "CREATE_NO_WINDOW", 0)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, creationflags=hidden) as process:
        try:
            while process.returncode is None:
                cancel.check()
                with suppress(subprocess.TimeoutExpired):
                    output, errors = process.communicate(timeout=0.2)
        finally:
            process.kill()
    if process.returncode:
        _log.error("Export of %s failed:\n%s", spec.key, errors[-4000:].decode(errors="replace"))
        raise AppError("export_mismatch" if process.returncode == MISMATCH_STATUS else "export_failed", spec.name)
    return float(output.splitlines()[-1])
