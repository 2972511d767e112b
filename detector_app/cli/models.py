"""`essaylens models`."""

from pathlib import Path

from detector_app.cancel import CancelToken
from detector_app.cli.terminal import tell
from detector_app.models.install import InstallProgress, Report, install_from_folder, install_models
from detector_app.models.installed import ModelFolder
from detector_app.models.packs import import_pack, write_pack
from detector_app.models.registry import DEFAULT_MODELS, MODELS
from detector_app.paths import models_dir
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import install_words


def _reporter(say: Wording) -> Report:
    """Progress goes to standard error, a line for each tenth."""
    last = ""

    def report(step: InstallProgress) -> None:
        nonlocal last
        line = install_words(say, step) + (f" {10 * step.done // step.total * 10}%" if step.total else "")
        if line != last:
            tell(last := line)

    return report


def install(say: Wording, model: str | None = None, source: Path | None = None) -> None:
    folder, report = ModelFolder(models_dir()), _reporter(say)
    if model and source:
        install_from_folder(folder, MODELS[model], source, CancelToken(), report)
    else:
        for error in install_models(folder, CancelToken(), report, [MODELS[model]] if model else DEFAULT_MODELS):
            if model:
                raise error
            tell(say("setup.skipped", model=error.detail))
    if not folder.missing():
        tell(say("setup.done"))


def pack(say: Wording, model: str, file: Path) -> None:
    write_pack(ModelFolder(models_dir()), MODELS[model], file, CancelToken(), _reporter(say))
    tell(say("packs.written", file=file))


def unpack(say: Wording, file: Path) -> None:
    spec = import_pack(ModelFolder(models_dir()), file, CancelToken(), _reporter(say))
    tell(say("packs.imported", model=spec.name))


def ready_models(say: Wording) -> ModelFolder:
    """The models folder, filled first if this is the first run."""
    folder = ModelFolder(models_dir())
    if folder.missing():
        install(say)
    return folder
