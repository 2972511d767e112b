"""Train paper 2's metric networks, print their figures, and export the best."""

from argparse import ArgumentParser, Namespace

from detector_app.cli.lab import cached_models, corpus_arguments, languages
from detector_app.settings import Settings
from detector_app.wording.catalogue import Wording


def arguments(parser: ArgumentParser) -> None:
    corpus_arguments(parser)


def run(options: Namespace, settings: Settings, say: Wording) -> int:
    from detector_app.lab.corpus import read_records
    from detector_app.lab.edits import read_consulted
    from detector_app.lab.metric.study import Study

    records, consulted, models = read_records(options.corpus), read_consulted(options.corpus), cached_models(say)
    for language in languages(options):
        study = Study(records, consulted, language, models.embedder(language))
        print(*study.experiments(), *study.ship(options.trained), sep="\n", flush=True)
    return 0
