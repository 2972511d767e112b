"""Where the app keeps its files."""

import os
import sys
from importlib.resources import files
from pathlib import Path

from platformdirs import user_data_path


def _data_dir() -> Path:
    return user_data_path("EssayLens", appauthor=False)


def home_dir() -> Path:
    """Settings, logs and cached replies."""
    return Path(os.environ.get("ESSAYLENS_HOME") or _data_dir() / "home")


def models_dir() -> Path:
    return Path(os.environ.get("ESSAYLENS_MODELS") or _data_dir() / "models")


def bundled_models_dir() -> Path:
    """The read-only models that an installer puts beside its private Python. A source install has none."""
    return Path(sys.prefix, "essaylens-models")


def resource(*parts: str) -> Path:
    """A file that ships with the app."""
    return Path(str(files("detector_app.resources")), *parts)
