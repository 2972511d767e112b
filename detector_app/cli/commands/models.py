"""Manage the models."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from detector_app.models.registry import MODELS
from detector_app.settings import Settings
from detector_app.wording.catalogue import Wording


def arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    install = actions.add_parser("install", help="download and export the models")
    install.add_argument("model", nargs="?", choices=MODELS, help="only this one")
    install.add_argument("--from", dest="source", type=Path, metavar="FOLDER", help="take that model from a folder")
    pack = actions.add_parser("pack", help="write an installed model to one file, for another computer")
    pack.add_argument("model", choices=MODELS)
    pack.add_argument("file", type=Path)
    actions.add_parser("import", help="install a model pack").add_argument("file", type=Path)


def run(options: Namespace, settings: Settings, say: Wording) -> int:
    from detector_app.cli.models import install, pack, unpack

    if options.action == "pack":
        pack(say, options.model, options.file)
    elif options.action == "import":
        unpack(say, options.file)
    elif options.source and not options.model:
        options.parser.error("--from needs the name of the model")
    else:
        install(say, options.model, options.source)
    return 0
