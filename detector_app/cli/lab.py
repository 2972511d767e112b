"""What the commands that work on the labelled corpus share."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from detector_app.paths import home_dir
from detector_app.wording.catalogue import Wording

if TYPE_CHECKING:
    from detector_app.lab.cache import CachedModels
    from detector_app.lab.workbench import Workbench


def corpus_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", nargs="+", type=Path, metavar="FOLDER", help="labelled texts")
    parser.add_argument("--trained", type=Path, required=True, metavar="FOLDER", help="the heads and profiles")
    parser.add_argument("--language", choices=("ko", "en"), help="only this language")


def languages(options: Namespace) -> Sequence[str]:
    from detector_app.lab.splits import LANGUAGES

    return [options.language] if options.language else LANGUAGES


def cached_models(say: Wording) -> "CachedModels":
    from detector_app.cli.models import ready_models
    from detector_app.lab.cache import CachedModels

    return CachedModels(ready_models(say).root, home_dir() / "features.sqlite")


def workbenches(options: Namespace, say: Wording) -> Iterator["Workbench"]:
    from detector_app.lab.workbench import Workbench

    models = cached_models(say)
    for language in languages(options):
        yield Workbench(options.corpus, language, options.trained, models)
