"""Tries each part of an installation. The report is in English, and holds no essay text, key, path or user name."""

import json
import os
import platform
import secrets
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from importlib.metadata import version
from pathlib import Path

import psutil

from detector_app.cancel import Cancelled, CancelToken
from detector_app.documents.sources import read_text
from detector_app.engine.check import Engine, Request
from detector_app.errors import AppError
from detector_app.llm.keys import KeyStore
from detector_app.logs import log_unexpected
from detector_app.models.install import can_convert
from detector_app.models.installed import ModelFolder
from detector_app.models.probe import probe
from detector_app.models.registry import MODELS, Kind, ModelSpec
from detector_app.paths import home_dir, resource
from detector_app.samples import LANGUAGES, sample_essay
from detector_app.scans.model import Plan
from detector_app.scans.store import Store
from detector_app.signals.base import Measurement, Signal

# Quantised kernels round differently from one processor to the next. docs/troubleshooting.md has the sizes.
_TOLERANCES = {Signal.STYLE: 0.15, Signal.COHESIVENESS: 0.5}
_COSINE_TOLERANCE, _DROP_TOLERANCE = 0.02, 1.0
_DOCUMENT_TEXT = "자체 점검 문서입니다. This is the self-test."


class Status(StrEnum):
    PASSED = "passed"
    NOTE = "note"
    """Something optional is absent, or there was nothing to compare with."""
    FAILED = "failed"


@dataclass(frozen=True)
class Score:
    """`key` names the very weights that made it."""

    key: str
    value: float
    tolerance: float


@dataclass(frozen=True)
class Check:
    name: str
    status: Status
    detail: str
    scores: tuple[Score, ...] = ()


_Finding = tuple[Status, str, tuple[Score, ...]]


def stored_scores() -> dict[str, float]:
    return dict(json.loads(resource("samples", "scores.json").read_bytes()))


def run_checks(models: ModelFolder, cancel: CancelToken, expected: Mapping[str, float]) -> Iterator[Check]:
    """A part that fails does not stop the others. Whatever the settings, the standard profiles are used."""
    engine = Engine(models)
    specs = [
        spec for spec in MODELS.values() if spec.required or models.find(spec) or models.manifest_path(spec).exists()
    ]
    parts: dict[str, Callable[[], _Finding]] = {
        **{f"model {spec.key}": partial(_model, models, spec, expected) for spec in specs},
        **{f"sample {language}": partial(_sample, engine, language, cancel, expected) for language in LANGUAGES},
        **{f"reader {file.suffix[1:]}": partial(_reader, file) for file in sorted(resource("samples").glob("page.*"))},
        "store": _store,
        "keyring": _keyring,
    }
    for name, part in parts.items():
        cancel.check()
        try:
            yield Check(name, *part())
        except Cancelled:
            raise
        except AppError as error:
            yield Check(name, Status.FAILED, error.code)  # Its detail may be a path.
        except Exception as error:
            log_unexpected(error)
            yield Check(name, Status.FAILED, type(error).__name__)


def passed(checks: list[Check]) -> bool:
    return all(check.status != Status.FAILED for check in checks)


def system() -> dict[str, str]:
    memory = psutil.virtual_memory().total / 2**30
    return {
        **{name: version(name) for name in ("essaylens", "onnxruntime", "tokenizers", "numpy", "PySide6-Essentials")},
        "python": platform.python_version(),
        "system": f"{platform.system()} {platform.version() if os.name == 'nt' else platform.release()}",
        "machine": f"{platform.processor() or platform.machine()}, {os.cpu_count()} cores, {memory:.0f} GB",
        "can convert models": "yes" if can_convert() else "no",
    }


def report(checks: list[Check]) -> str:
    facts = [f"{name}: {value}" for name, value in system().items()]
    return "\n".join([*facts, "", *(f"{check.status:7}{check.name}: {check.detail}" for check in checks)])


def _model(models: ModelFolder, spec: ModelSpec, expected: Mapping[str, float]) -> _Finding:
    found = models.find(spec)
    if found is None:
        status = Status.FAILED if spec.required else Status.NOTE
        return status, f"not installed, or not whole: {_mending(spec, spec.required and not can_convert())}", ()
    tolerance = _COSINE_TOLERANCE if spec.kind is Kind.EMBEDDER else _DROP_TOLERANCE
    try:
        models.verified(spec)  # It may have been loaded long ago.
        score = Score(f"probe:{found.manifest.fingerprint}", probe(models.load(spec)), tolerance)
    except AppError:
        return Status.FAILED, f"damaged: {_mending(spec, found.bundled)}", ()
    return _compared("bundled" if found.bundled else "the user's", (score,), expected)


def _mending(spec: ModelSpec, bundled: bool) -> str:
    if bundled:
        return "run the installer again"
    return f"run `essaylens models install {spec.key}`" if can_convert() else "import its pack again"


def _sample(engine: Engine, language: str, cancel: CancelToken, expected: Mapping[str, float]) -> _Finding:
    result = engine.check(Request(sample_essay(language).text), cancel)
    if result.verdict.score is None:
        return Status.FAILED, f"{result.verdict.outcome}, {result.verdict.reason}", ()
    scores = tuple(
        Score(f"{language} {reading.key}", reading.value, _TOLERANCES[reading.signal])
        for reading in result.readings
        if isinstance(reading, Measurement)
    )
    return _compared(result.verdict.outcome, scores, expected)


def _compared(summary: str, scores: tuple[Score, ...], expected: Mapping[str, float]) -> _Finding:
    """A score from other weights than a stored one's is only shown."""

    def stored(score: Score) -> str:
        return f"expected {expected[score.key]:.3f}" if score.key in expected else "no stored value"

    close = all(abs(score.value - expected.get(score.key, score.value)) <= score.tolerance for score in scores)
    known = all(score.key in expected for score in scores)
    status = Status.FAILED if not close else Status.PASSED if known else Status.NOTE
    return status, "; ".join([summary, *(f"{s.key} = {s.value:.3f} ({stored(s)})" for s in scores)]), scores


def _reader(file: Path) -> _Finding:
    if read_text(file).strip() != _DOCUMENT_TEXT:
        return Status.FAILED, "the text was misread", ()
    return Status.PASSED, "read in the child process", ()


def _store() -> _Finding:
    """Beside the teacher's scans, which it does not open."""
    home_dir().mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home_dir()) as scratch:
        file, plan = Path(scratch, "scans.sqlite"), Plan((Path(scratch).resolve(),), _DOCUMENT_TEXT)
        with closing(Store(file)) as store:
            key = store.create(plan)
        with closing(Store(file)) as store:
            if store.scan(key).plan.assignment != plan.assignment:
                return Status.FAILED, "a scan came back changed", ()
    return Status.PASSED, "written and read back", ()


def _keyring() -> _Finding:
    """Not essential: without one, a key lasts until the app closes."""
    entry, secret, keys = "self-test", secrets.token_hex(8), KeyStore()
    works = keys.set(entry, secret) and keys.get(entry) == secret
    keys.delete(entry)
    if not works:
        return Status.NOTE, "none works, so an API key is kept only until the app closes", ()
    return Status.PASSED, "written, read back and deleted", ()
