"""The models folder: what is installed, and loading it."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import cast

from pydantic import BaseModel, ValidationError

from detector_app.errors import AppError
from detector_app.models.inference import Embedder, EncoderScorer, Model, Scorer, build_model
from detector_app.models.registry import (
    DEFAULT_MODELS,
    EMBEDDERS,
    MPNET_MULTILINGUAL,
    SCORERS,
    XLMR,
    ModelSpec,
)
from detector_app.models.sessions import Sessions
from detector_app.paths import bundled_models_dir

EXPORT_VERSION = 1
"""Raise it when an export's numbers change: models are then exported again, and old profiles stop counting."""

MISMATCH_STATUS = 3
"""The exit status of an export that disagrees with PyTorch."""


class Manifest(BaseModel, frozen=True):
    """Written last, so that a model without one is simply not installed."""

    weights_sha256: str
    export_version: int
    revision: str | None
    """None for a model from the user's own folder."""
    export_error: float
    file_sizes: dict[str, int]

    @property
    def fingerprint(self) -> str:
        return f"{self.weights_sha256[:16]}-{self.export_version}"

    def is_current(self, spec: ModelSpec) -> bool:
        return self.export_version == EXPORT_VERSION and self.revision in (None, spec.revision)


@dataclass(frozen=True)
class Export:
    """An installed model's files."""

    manifest: Manifest
    path: Path
    bundled: bool


class ModelFolder:
    """Models are installed into `root`, and looked for there and then among those bundled with the app."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._lock = threading.Lock()
        self._loaded: dict[Path, Model] = {}

    def manifest_path(self, spec: ModelSpec) -> Path:
        return self.root / f"{spec.key}.json"

    def export_path(self, spec: ModelSpec, manifest: Manifest) -> Path:
        return self.root / spec.key / manifest.fingerprint

    def find(self, spec: ModelSpec) -> Export | None:
        """None unless the model is installed, whole and current."""
        for folder in (self, ModelFolder(bundled_models_dir())):
            with suppress(OSError, ValidationError):
                manifest = Manifest.model_validate_json(folder.manifest_path(spec).read_bytes())
                path = folder.export_path(spec, manifest)
                whole = all((path / name).stat().st_size == size for name, size in manifest.file_sizes.items())
                if whole and manifest.is_current(spec):
                    return Export(manifest, path, bundled=folder is not self)
        return None

    def manifest(self, spec: ModelSpec) -> Manifest | None:
        found = self.find(spec)
        return found.manifest if found else None

    def missing(self) -> list[ModelSpec]:
        """The required models that are not installed."""
        return [spec for spec in DEFAULT_MODELS if spec.required and not self.manifest(spec)]

    def scorers(self, language: str) -> list[Scorer]:
        """The installed scorers for a language, the best first."""
        specs = [spec for spec in SCORERS.get(language, (XLMR,)) if spec.required or self.manifest(spec)]
        return [cast(Scorer, self.load(spec)) for spec in specs]

    def encoder(self) -> EncoderScorer:
        return cast(EncoderScorer, self.load(XLMR))

    def embedder(self, language: str) -> Embedder:
        return cast(Embedder, self.load(EMBEDDERS.get(language, MPNET_MULTILINGUAL)))

    def release(self) -> None:
        """Forgets every model but XLM-R, which all checks need. The others load again when they are wanted."""
        with self._lock:
            self._loaded = {path: model for path, model in self._loaded.items() if model.spec is XLMR}

    def load(self, spec: ModelSpec) -> Model:
        found = self.find(spec)
        if found is None:
            raise AppError("models_missing", spec.name)
        with self._lock:
            if found.path not in self._loaded:
                self._loaded[found.path] = open_model(spec, found.manifest, found.path)
            return self._loaded[found.path]


def open_model(spec: ModelSpec, manifest: Manifest, path: Path) -> Model:
    try:
        return build_model(spec, manifest.fingerprint, (path / "tokenizer.json").read_text("utf-8"), Sessions(path))
    except MemoryError:
        raise
    except Exception as error:  # The tokenizer's errors have no narrower class.
        raise AppError("model_damaged", str(path)) from error
