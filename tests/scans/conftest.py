import json
import shutil
from pathlib import Path

import pytest

from detector_app.engine.check import Engine
from detector_app.llm.cache import ReplyCache
from detector_app.llm.client import LlmClient
from detector_app.paths import resource
from detector_app.scans.model import Plan
from detector_app.scans.pace import Control, Phase
from detector_app.scans.scanner import Scanner
from detector_app.scans.store import Store

FORMAT_1 = Path(__file__).with_name("format-1.sqlite")
"""Made from the model-written samples. Never make it anew: it stands for the scans that teachers have stored."""


@pytest.fixture
def stored(home):
    home.mkdir(exist_ok=True)
    return Path(shutil.copy(FORMAT_1, home / "scans.sqlite"))


class Class:
    """A folder of essays and its stored scan."""

    def __init__(self, folder, engine):
        self.folder, self.engine, self.store = folder, engine, Store.on_disk()
        folder.mkdir()
        self.key = self.store.create(Plan((folder,)))

    def hand_in(self, files):
        for name, text in files.items():
            (self.folder / name).write_text(text, "utf-8")

    def scanner(self, control=None):
        return Scanner(self.store, self.engine, self.key, control)

    def run(self, client=None):
        """The number of essays that were checked."""
        steps = []
        scanner = self.scanner(Control(report=steps.append))
        scanner.read()
        assert repr(list(scanner.check(client))) == repr(self.rows)  # Errors have no equality.
        assert steps[-1].phase == Phase.CHECKING
        return steps[-1].done

    @property
    def rows(self):
        return self.store.rows(self.key)


@pytest.fixture
def group(tmp_path, engine):
    made = Class(tmp_path / "1학년", engine)
    yield made
    made.store.close()


@pytest.fixture
def replies(home):
    return ReplyCache(home / "replies.sqlite")


@pytest.fixture
def client(scripted_server, replies):
    return LlmClient(scripted_server.endpoint, replies)


@pytest.fixture
def recalibrated(tmp_path, models):
    """An engine under whose profiles nothing is `likely_ai`."""
    trained = tmp_path / "trained"
    for part in ("style", "profiles"):
        shutil.copytree(resource(part), trained / part)
    for path in (trained / "profiles").iterdir():
        profile = json.loads(path.read_bytes())
        for band in (band for fusion in profile["fusions"] for band in fusion["bands"]):
            band["likely_ai"] = 1e6
        path.write_text(json.dumps(profile))
    return Engine(models, trained)


@pytest.fixture(scope="session")
def essays(request):
    """Model-written essays on different topics, by language."""

    def first(language):
        lines = (request.config.rootpath / "corpus" / "mirrors" / f"{language}-01.jsonl").read_text("utf-8")
        return [json.loads(line)["text"] for line in lines.split("\n")[:12]]

    return {language: first(language) for language in ("ko", "en")}
