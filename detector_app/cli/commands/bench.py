"""Time a check beside the original TOCSIN."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from detector_app.settings import Settings
from detector_app.wording.catalogue import Wording


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path)


def run(options: Namespace, settings: Settings, say: Wording) -> int:
    from detector_app.cli.models import ready_models
    from detector_app.documents.sources import read_text
    from detector_app.engine.check import Engine
    from detector_app.lab.bench import bench

    print(*bench(Engine(ready_models(say)), read_text(options.file)), sep="\n")
    return 0
