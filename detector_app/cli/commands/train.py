"""Train the style heads."""

from argparse import ArgumentParser, Namespace

from detector_app.cli.lab import corpus_arguments, workbenches
from detector_app.settings import Settings
from detector_app.wording.catalogue import Wording


def arguments(parser: ArgumentParser) -> None:
    corpus_arguments(parser)


def run(options: Namespace, settings: Settings, say: Wording) -> int:
    for workbench in workbenches(options, say):
        print(workbench.train())
    return 0
