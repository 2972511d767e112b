"""Check files, folders, archives, sheets, and JSON Lines of id and text."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from detector_app.settings import Settings
from detector_app.wording.catalogue import Wording


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each essay")
    parser.add_argument("--details", action="store_true", help="add every word's deletion drop")
    parser.add_argument("--assignment", default="", metavar="TEXT", help="what the students were asked to write")
    parser.add_argument("--keep-shared-text", action="store_true", help="also judge the text that most files share")
    parser.add_argument("--name-column", metavar="COLUMN", help="a sheet's column of names: its header or its letter")
    parser.add_argument("--essay-column", metavar="COLUMN", help="a sheet's column of essays: its header or its letter")
    parser.add_argument("--xlsx", type=Path, metavar="FILE", help="write the class table and summary for Excel")
    parser.add_argument("--csv", type=Path, metavar="FILE", help="write the class table as CSV")
    parser.add_argument("--pdf", type=Path, metavar="FOLDER", help="write a PDF for each essay that is likely AI")
    parser.add_argument("--pdf-all", action="store_true", help="with --pdf, write one for every essay")
    parser.add_argument("--save", action="store_true", help="keep the scan, for the window and for quick rescans")
    sending = parser.add_mutually_exclusive_group()
    sending.add_argument("--use-endpoint", action="store_true", help="also send the masked text to the endpoint")
    sending.add_argument("--preview", action="store_true", help="only print what --use-endpoint would send")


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
