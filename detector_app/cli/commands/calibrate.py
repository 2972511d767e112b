"""Make a named profile from essays known to be students' own, or the profiles for trained heads."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from detector_app.cli.essays import essay_arguments
from detector_app.cli.lab import workbenches
from detector_app.settings import Settings
from detector_app.wording.catalogue import Wording

_FOR_STUDENTS = ("assignment", "keep_shared_text", "name_column", "essay_column", "use_endpoint", "preview", "replace")


def arguments(parser: ArgumentParser) -> None:
    essay_arguments(parser)
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument("--name", help="of the profile to make from the students' essays")
    target.add_argument("--trained", type=Path, metavar="FOLDER", help="the heads; each PATH is then a labelled corpus")
    parser.add_argument("--replace", action="store_true", help="with --name, replace a profile of that name")
    parser.add_argument("--language", choices=("ko", "en"), help="with --trained, only this language")


def run(options: Namespace, settings: Settings, say: Wording) -> int:
    if options.trained is None:
        from detector_app.cli.calibrate import calibrate

        if options.language:
            options.parser.error("--language goes with --trained")
        return calibrate(options, settings, say)
    if given := [name for name in _FOR_STUDENTS if getattr(options, name)]:
        options.parser.error(f"--{given[0].replace('_', '-')} goes with --name")
    for workbench in workbenches(Namespace(corpus=options.paths, **vars(options)), say):
        print(workbench.calibrate())
    return 0
