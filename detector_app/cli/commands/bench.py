"""Time a check beside the original TOCSIN."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from detector_app.settings import Settings
from detector_app.wording.catalogue import Wording

_WORDS = 500


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", type=Path, nargs="*", help="by default, 500 words of each language's sample class")
    parser.add_argument("--agreement", action="store_true", help="also compare the drops with PyTorch's (minutes)")


def run(options: Namespace, settings: Settings, say: Wording) -> int:
    from detector_app.cli.models import ready_models
    from detector_app.documents.sources import read_text
    from detector_app.engine.check import Engine
    from detector_app.lab.bench import bench
    from detector_app.samples import LANGUAGES, sample_words

    texts = [read_text(file) for file in options.files] or [sample_words(language, _WORDS) for language in LANGUAGES]
    engine = Engine(ready_models(say))
    for text in texts:
        for line in bench(engine, text, options.agreement):
            print(line, flush=True)
    return 0
