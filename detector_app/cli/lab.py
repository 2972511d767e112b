"""`essaylens train`, `calibrate`, `accuracy` and `bench`."""

from argparse import Namespace

from detector_app.cli.models import ready_models
from detector_app.documents.sources import read_text
from detector_app.engine.check import Engine
from detector_app.lab.bench import bench
from detector_app.lab.cache import CachedModels
from detector_app.lab.splits import LANGUAGES
from detector_app.lab.workbench import Workbench
from detector_app.paths import home_dir
from detector_app.wording.catalogue import Wording


def run(options: Namespace, say: Wording) -> None:
    installed = ready_models(say)
    if options.command == "bench":
        print(*bench(Engine(installed), read_text(options.file)), sep="\n")
        return
    models = CachedModels(installed.root, home_dir() / "features.sqlite")
    for language in [options.language] if options.language else LANGUAGES:
        workbench = Workbench(options.corpus, language, options.trained, models)
        if options.command == "accuracy":
            print(f"\n## {say(f'language.{language}')}")
            for line in workbench.accuracy():
                print(line, flush=True)
        else:
            print(workbench.train() if options.command == "train" else workbench.calibrate())
