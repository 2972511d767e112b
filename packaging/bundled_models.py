"""The exported models that an installer holds."""

import shutil
from pathlib import Path

from detector_app.cancel import CancelToken
from detector_app.models.install import InstallProgress, install_models, publish
from detector_app.models.installed import Export, Manifest, ModelFolder
from detector_app.models.registry import BART, KOBART_BASE, MPNET_ENGLISH, MPNET_MULTILINGUAL, XLMR, ModelSpec
from detector_app.paths import models_dir
from detector_app.wording.catalogue import Wording
from host import STAGED_MODELS, link_tree, tell
from kobart_profile import calibrate

BUNDLED = (XLMR, BART, MPNET_MULTILINGUAL, MPNET_ENGLISH, KOBART_BASE)
"""Those whose licences allow it. `digit82/kobart-summarization` states none."""


def _gather(own: ModelFolder, staged: ModelFolder) -> list[ModelSpec]:
    """Fills `staged` from the builder's `own` folder, which is only read, and from the hub. Returns what it holds."""
    for spec in BUNDLED:
        found = own.find(spec)
        if found and spec.sha256 in (None, found.manifest.weights_sha256) and found.manifest != staged.manifest(spec):
            _copy(spec, found, staged)
    for reason in install_models(staged, CancelToken(), _report, BUNDLED):
        tell(f"Left out {KOBART_BASE.name}, so XLM-R scores Korean. {Wording('en').error(reason)}")
    return [spec for spec in BUNDLED if staged.manifest(spec)]


def add_models(target: Path, resources: Path, corpus: list[Path]) -> None:
    """Puts the models into `target`, and with a corpus KoBART's profile among the app's `resources`."""
    staged = ModelFolder(STAGED_MODELS)
    specs = _gather(ModelFolder(models_dir()), staged)
    for spec in specs:
        link_tree(staged.root / spec.key, target / spec.key)
        shutil.copyfile(staged.manifest_path(spec), ModelFolder(target).manifest_path(spec))
    if KOBART_BASE in specs and corpus:
        calibrate(staged.root, resources, corpus)
    elif KOBART_BASE in specs:
        tell(f"{KOBART_BASE.name} has no profile without --corpus, so XLM-R goes on feeding the verdict.")


def _copy(spec: ModelSpec, found: Export, staged: ModelFolder) -> None:
    def fill(folder: Path) -> Manifest:
        for name in found.manifest.file_sizes:
            shutil.copyfile(found.path / name, folder / name)
        return found.manifest

    staged.root.mkdir(parents=True, exist_ok=True)
    publish(staged, spec, fill)


def _report(step: InstallProgress) -> None:
    if step.stage == "export":
        tell(f"Exporting {step.model}")
