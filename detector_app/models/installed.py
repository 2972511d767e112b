"""The models folder: what is installed, and loading it."""

import threading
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


class ModelFolder:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._lock = threading.Lock()
        self._loaded: dict[Path, Model] = {}

    def manifest_path(self, spec: ModelSpec) -> Path:
        return self.root / f"{spec.key}.json"

    def export_path(self, spec: ModelSpec, manifest: Manifest) -> Path:
        return self.root / spec.key / manifest.fingerprint

    def manifest(self, spec: ModelSpec) -> Manifest | None:
        """None unless the model is installed, whole and current."""
        try:
            manifest = Manifest.model_validate_json(self.manifest_path(spec).read_bytes())
            folder = self.export_path(spec, manifest)
            whole = all((folder / name).stat().st_size == size for name, size in manifest.file_sizes.items())
        except (OSError, ValidationError):
            return None
        current = manifest.export_version == EXPORT_VERSION and manifest.revision in (None, spec.revision)
        return manifest if whole and current else None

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

    def load(self, spec: ModelSpec) -> Model:
        manifest = self.manifest(spec)
        if manifest is None:
            raise AppError("models_missing", spec.name)
        folder = self.export_path(spec, manifest)
        with self._lock:
            if folder not in self._loaded:
                tokenizer = (folder / "tokenizer.json").read_text("utf-8")
                self._loaded[folder] = build_model(spec, manifest.fingerprint, tokenizer, Sessions(folder))
            return self._loaded[folder]
