"""Print a file's text as read."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from detector_app.settings import Settings
from detector_app.wording.catalogue import Wording


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path)


def run(options: Namespace, settings: Settings, say: Wording) -> int:
    from detector_app.documents.sources import read_text

    sys.stdout.write(read_text(options.file))
    return 0
