"""The models folder: what is installed, and loading it."""

import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from pydantic import BaseModel, ValidationError

from detector_app.errors import AppError
from detector_app.models.inference import Embedder, EncoderScorer, Floats, Model, Scorer, build_model
from detector_app.models.integrity import Stamp, crc32_of, stamp_of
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
    graph_version: int = 1
    revision: str | None
    """None for a model from the user's own folder."""
    export_error: float
    file_sizes: dict[str, int]
    file_crc32: dict[str, int] = {}

    @property
    def fingerprint(self) -> str:
        return f"{self.weights_sha256[:16]}-{self.export_version}"

    def is_current(self, spec: ModelSpec) -> bool:
        versions = (self.export_version, self.graph_version) == (EXPORT_VERSION, spec.graph_version)
        return versions and self.revision in (None, spec.revision)


@dataclass(frozen=True)
class Export:
    """An installed model's files."""

    manifest: Manifest
    path: Path
    bundled: bool
    stamp: Stamp

    @classmethod
    def at(cls, path: Path, manifest: Manifest, bundled: bool = False) -> "Export":
        return cls(manifest, path, bundled, stamp_of(path, manifest.file_sizes))

    def is_whole(self) -> bool:
        return all(size == self.manifest.file_sizes[name] for name, (size, *_) in self.stamp.items())

    def is_untouched(self) -> bool:
        """Since it was found."""
        with suppress(OSError):
            return stamp_of(self.path, self.stamp) == self.stamp
        return False

    def is_sound(self) -> bool:
        """Reads every byte."""
        sums = self.manifest.file_crc32
        with suppress(OSError):
            return all(crc32_of(self.path / name) == sums[name] for name in self.stamp if name in sums)
        return False


class ModelFolder:
    """Models are installed into `root`, and looked for there and then among those bundled with the app."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._lock = threading.Lock()
        self._loaded: dict[str, tuple[Export, Model]] = {}
        self._damaged: list[Export] = []

    def manifest_path(self, spec: ModelSpec) -> Path:
        return self.root / f"{spec.key}.json"

    def export_path(self, spec: ModelSpec, manifest: Manifest) -> Path:
        return self.root / spec.key / manifest.fingerprint

    def find(self, spec: ModelSpec) -> Export | None:
        """None unless the model is installed, whole, current and not known to be damaged."""
        for folder in (self, ModelFolder(bundled_models_dir())):
            with suppress(OSError, ValidationError):
                manifest = Manifest.model_validate_json(folder.manifest_path(spec).read_bytes())
                found = Export.at(folder.export_path(spec, manifest), manifest, bundled=folder is not self)
                if found.is_whole() and manifest.is_current(spec) and found not in self._damaged:
                    return found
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
            self._loaded = {key: loaded for key, loaded in self._loaded.items() if key == XLMR.key}

    def verified(self, spec: ModelSpec) -> Export:
        """A model that is found damaged counts as absent from then on, so that it can be installed again."""
        found = self.find(spec)
        if found is None:
            raise AppError("models_missing", spec.name)
        if not found.is_sound():
            self._damaged.append(found)
            self._loaded.pop(spec.key, None)
            raise AppError("model_damaged", str(found.path))
        return found

    def load(self, spec: ModelSpec) -> Model:
        with self._lock:
            loaded = self._loaded.get(spec.key)
            if loaded is None or loaded[0] != self.find(spec):
                self._loaded.pop(spec.key, None)
                found = self.verified(spec)
                loaded = self._loaded[spec.key] = found, open_model(spec, found)
            return loaded[1]


def open_model(spec: ModelSpec, export: Export) -> Model:
    path, sessions = export.path, Sessions(export.path)

    def run(graph: str, *inputs: Any) -> Floats:
        # The weights are mapped: a changed file would change the scores, and a shortened one end the process.
        if not export.is_untouched():
            raise AppError("model_damaged", str(path))
        return sessions(graph, *inputs)

    try:
        tokenizer = (path / "tokenizer.json").read_bytes().decode()  # `read_text` holds the GIL three times as long.
        return build_model(spec, export.manifest.fingerprint, tokenizer, run)
    except MemoryError:
        raise
    except Exception as error:  # The tokenizer's errors have no narrower class.
        raise AppError("model_damaged", str(path)) from error
