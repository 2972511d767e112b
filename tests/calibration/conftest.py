import json
import sys

import numpy as np
import pytest

from detector_app.calibration.observed import Observed
from detector_app.cli.main import main
from detector_app.settings import Settings, save_settings
from detector_app.signals.base import Measurement, Signal
from detector_app.signals.style import Style


@pytest.fixture
def opened(models, monkeypatch):
    """Model folders by their root, so that each command need not load the models again."""
    folders = {models.root: models}
    monkeypatch.setattr("detector_app.cli.models.ModelFolder", folders.__getitem__)
    return folders


@pytest.fixture
def run(capsys, opened):
    """Runs a command, and gives its status, its output and its notices."""
    save_settings(Settings(language="en"))
    return lambda *arguments: (main([str(argument) for argument in arguments]), *capsys.readouterr())


@pytest.fixture
def scan(run):
    def scanned(*arguments):
        status, output, notices = run("scan", "--json", *arguments)
        assert status == 0, notices
        return [json.loads(line) for line in output.splitlines()]

    return scanned


@pytest.fixture
def few_needed(monkeypatch):
    """Measuring 199 essays takes minutes, so nine stand for them."""
    for name, module in list(sys.modules.items()):
        for constant in ("ESSAYS_NEEDED", "FEWEST_COUNTERPARTS"):
            if name.startswith("detector_app.") and hasattr(module, constant):
                monkeypatch.setattr(module, constant, 9)


@pytest.fixture
def writers(engine):
    """Simulated measurements under the standard English profile's keys, about a given style score."""
    profile = engine.setup.standard("en").profile
    (style_key,), (cohesiveness_key,) = profile.keys_of(Signal.STYLE), profile.keys_of(Signal.COHESIVENESS)
    random = np.random.default_rng(0)

    def drawn(count, mean, length=150, llm=False, spread=0.3):
        return [
            Observed(
                llm,
                length,
                Style(Signal.STYLE, value, "", style_key, (value, value), 0.1),
                (Measurement(Signal.COHESIVENESS, random.normal(12.6, 2), "", cohesiveness_key),),
            )
            for value in random.normal(mean, spread, count).tolist()
        ]

    return drawn
