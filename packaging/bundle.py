"""All that an installer puts on a teacher's computer, in one folder."""

import shutil
from pathlib import Path

from bundled_models import add_models
from detector_app.paths import bundled_models_dir, resource
from host import BUILD, HERE, emptied, link_tree, run
from project import Project
from runtime import add_app, libraries
from targets import Target
from workshop import SOURCE

MODELS = Path("runtime", bundled_models_dir().name)


def assemble(target: Target, project: Project, corpus: list[Path]) -> Path:
    bundle = emptied(BUILD / f"bundle-{target.name}")
    link_tree(libraries(target, project.installed), bundle)
    runtime = bundle / "runtime"
    add_app(target, runtime)
    resources = target.packages(runtime) / "detector_app" / "resources"
    add_models(bundle / MODELS, resources, corpus)
    _add_licences(bundle / "licences")
    run("chmod", "-R", "u=rwX,go=rX", bundle)  # An export's weights are written for their owner alone.
    return bundle


def _add_licences(folder: Path) -> None:
    shutil.copytree(resource("licences"), folder, dirs_exist_ok=True)
    shutil.copyfile(SOURCE / "LICENSE", folder / "EssayLens.txt")
    shutil.copyfile(HERE / "licences.txt", folder / "README.txt")
