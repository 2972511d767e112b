"""The model-written essays that ship with the app."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from detector_app.files import write_atomically, writing
from detector_app.paths import home_dir, resource

LANGUAGES = ("ko", "en")


@dataclass(frozen=True)
class Sample:
    text: str
    assignment: str


@dataclass(frozen=True)
class SampleClass:
    folder: Path
    assignment: str


def sample_essay(language: str) -> Sample:
    return Sample(**tomllib.loads(resource("samples", "samples.toml").read_text("utf-8"))[language])


def sample_words(language: str, count: int) -> str:
    """The sample class's essays, run together."""
    return " ".join(" ".join(_stored_class(language)["essays"].values()).split()[:count])


def write_sample_class(language: str) -> SampleClass:
    """As files in the app's folder, so that it is scanned like any class."""
    stored = _stored_class(language)
    folder = home_dir() / "samples" / stored["folder"]
    with writing(folder):
        for name, text in stored["essays"].items():
            write_atomically(folder / f"{name}.txt", f"{stored['notice']}\n\n{text}".encode())
    return SampleClass(folder, stored["assignment"])


def _stored_class(language: str) -> Any:
    return tomllib.loads(resource("samples", "classes.toml").read_text("utf-8"))[language]
