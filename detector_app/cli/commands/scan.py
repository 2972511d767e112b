"""Check files, folders, archives, sheets, and JSON Lines of id and text."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from detector_app.cli.essays import essay_arguments
from detector_app.settings import Settings
from detector_app.wording.catalogue import Wording


def arguments(parser: ArgumentParser) -> None:
    essay_arguments(parser)
    parser.add_argument("--profile", metavar="NAME", help="one of your own, or 'standard'; by default that of Settings")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each essay")
    parser.add_argument("--details", action="store_true", help="add every word's deletion drop")
    parser.add_argument("--xlsx", type=Path, metavar="FILE", help="write the class table and summary for Excel")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write the class table as CSV")
    parser.add_argument("--pdf", type=Path, metavar="FOLDER", help="write a PDF for each essay that is likely AI")
    parser.add_argument("--pdf-all", action="store_true", help="with --pdf, write one for every essay")
    parser.add_argument("--save", action="store_true", help="keep the scan, for the window and for quick rescans")


def run(options: Namespace, settings: Settings, say: Wording) -> int:
    from detector_app.cli.scan import scan

    reports = [path.resolve() for path in (options.xlsx, options.csv, options.pdf) if path]
    if options.pdf_all and not options.pdf:
        options.parser.error("--pdf-all needs --pdf FOLDER")
    if len(set(reports)) < len(reports):
        options.parser.error("each report needs a path of its own")
    if options.preview and (reports or options.json or options.save):
        options.parser.error("--preview checks nothing, so it cannot go with --json, --save or a report")
    return scan(options, settings, say)
