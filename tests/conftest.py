import os
import tomllib
from pathlib import Path

import keyring
import pytest
from huggingface_hub import constants as hub_constants
from hypothesis import settings
from keyring.backends import fail

from detector_app.cancel import CancelToken
from detector_app.engine.check import Engine
from detector_app.lab.corpus import read_records
from detector_app.models.install import install_models
from detector_app.models.installed import ModelFolder
from detector_app.paths import models_dir, resource

pytest_plugins = ["tests.servers", "tests.tiny_kobart"]

# A far longer time-out in the environment overflows the hub client's `select`.
hub_constants.HF_HUB_ETAG_TIMEOUT = min(hub_constants.HF_HUB_ETAG_TIMEOUT, 3600)
os.environ["HF_HUB_ETAG_TIMEOUT"] = str(hub_constants.HF_HUB_ETAG_TIMEOUT)
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).parents[1]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test sees the user's settings, endpoint or keyring."""
    monkeypatch.setenv("ESSAYLENS_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
    for name in ("ENDPOINT", "ENDPOINT_MODEL", "API_KEY"):
        monkeypatch.delenv(f"ESSAYLENS_{name}", raising=False)
    keyring.set_keyring(fail.Keyring())
    return tmp_path / "home"


@pytest.fixture(scope="session")
def models():
    """The real models, installed on the first run."""
    folder = ModelFolder(models_dir())
    if missing := folder.missing():
        install_models(folder, CancelToken(), lambda step: None, missing)
    return folder


@pytest.fixture(scope="session")
def engine(models):
    return Engine(models)


@pytest.fixture(scope="session")
def samples():
    """A model-written essay in each language."""
    stored = tomllib.loads(resource("samples", "samples.toml").read_text("utf-8"))
    return {language: sample["text"] for language, sample in stored.items()}


@pytest.fixture(scope="session")
def corpus_folders():
    public = Path(os.environ.get("ESSAYLENS_TEST_CORPUS", ROOT.parent / "shared" / "corpus"))
    if not public.is_dir():
        pytest.skip("needs people's texts: set ESSAYLENS_TEST_CORPUS to the public corpus")
    return [public, ROOT / "corpus"]


@pytest.fixture(scope="session")
def records(corpus_folders):
    return read_records(corpus_folders)
