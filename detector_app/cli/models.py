"""`essaylens models install`."""

import sys
from pathlib import Path

from detector_app.cancel import CancelToken
from detector_app.models.install import InstallProgress, install_from_folder, install_models
from detector_app.models.installed import ModelFolder
from detector_app.models.registry import DEFAULT_MODELS, MODELS
from detector_app.paths import models_dir
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import install_words


def install(say: Wording, model: str | None = None, source: Path | None = None) -> None:
    """Progress goes to standard error, a line for each tenth of a download."""
    folder, last = ModelFolder(models_dir()), ""

    def report(step: InstallProgress) -> None:
        nonlocal last
        line = install_words(say, step) + (f" {10 * step.done // step.total * 10}%" if step.total else "")
        if line != last:
            print(last := line, file=sys.stderr)

    if model and source:
        install_from_folder(folder, MODELS[model], source, CancelToken(), report)
    else:
        for error in install_models(folder, CancelToken(), report, [MODELS[model]] if model else DEFAULT_MODELS):
            if model:
                raise error
            print(say("setup.skipped", model=error.detail), file=sys.stderr)
    if not folder.missing():
        print(say("setup.done"), file=sys.stderr)


def ready_models(say: Wording) -> ModelFolder:
    """The models folder, filled first if this is the first run."""
    folder = ModelFolder(models_dir())
    if folder.missing():
        install(say)
    return folder
