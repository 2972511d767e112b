"""Parses the command line. Each command imports only what it needs, so that none waits for another's libraries."""

import io
import locale
import os
import sys
from argparse import ArgumentParser, Namespace
from importlib.metadata import version
from pathlib import Path

from detector_app.cli.terminal import tell
from detector_app.documents.sources import read_text
from detector_app.errors import AppError
from detector_app.logs import start_log
from detector_app.models.registry import MODELS
from detector_app.settings import Settings, load_settings
from detector_app.wording.catalogue import Wording


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        "essaylens", description="Checks essays for LLM writing. With no command, opens the window."
    )
    parser.add_argument("--version", action="version", version=version("essaylens"))
    commands = parser.add_subparsers(dest="command")

    scan = commands.add_parser("scan", help="check files, folders, archives, sheets, and JSON Lines of id and text")
    scan.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    scan.add_argument("--json", action="store_true", help="print one JSON object for each essay")
    scan.add_argument("--details", action="store_true", help="add every word's deletion drop")
    scan.add_argument("--assignment", default="", metavar="TEXT", help="what the students were asked to write")
    scan.add_argument("--keep-shared-text", action="store_true", help="also judge the text that most files share")
    scan.add_argument("--name-column", metavar="COLUMN", help="a sheet's column of names: its header or its letter")
    scan.add_argument("--essay-column", metavar="COLUMN", help="a sheet's column of essays: its header or its letter")
    scan.add_argument("--xlsx", type=Path, metavar="FILE", help="write the class table and summary for Excel")
    scan.add_argument("--csv", type=Path, metavar="FILE", help="write the class table as CSV")
    scan.add_argument("--pdf", type=Path, metavar="FOLDER", help="write a PDF for each essay that is likely AI")
    scan.add_argument("--pdf-all", action="store_true", help="with --pdf, write one for every essay")
    scan.add_argument("--save", action="store_true", help="keep the scan, for the window and for quick rescans")
    sending = scan.add_mutually_exclusive_group()
    sending.add_argument("--use-endpoint", action="store_true", help="also send the masked text to the endpoint")
    sending.add_argument("--preview", action="store_true", help="only print what --use-endpoint would send")

    commands.add_parser("text", help="print a file's text as read").add_argument("file", type=Path)

    models = commands.add_parser("models", help="manage the models").add_subparsers(dest="action", required=True)
    install = models.add_parser("install", help="download and export the models")
    install.add_argument("model", nargs="?", choices=MODELS, help="only this one")
    install.add_argument("--from", dest="source", type=Path, metavar="FOLDER", help="take that model from a folder")

    for name, purpose in (
        ("train", "train the style heads"),
        ("calibrate", "make the profiles for the trained heads"),
        ("accuracy", "measure the trained heads and profiles on the texts that were set aside"),
    ):
        lab = commands.add_parser(name, help=purpose)
        lab.add_argument("corpus", nargs="+", type=Path, metavar="FOLDER", help="labelled texts")
        lab.add_argument("--trained", type=Path, required=True, metavar="FOLDER", help="the heads and profiles")
        lab.add_argument("--language", choices=("ko", "en"), help="only this language")
    commands.add_parser("bench", help="time a check beside the original TOCSIN").add_argument("file", type=Path)
    return parser


def _mistake(options: Namespace) -> str | None:
    """In how the options are combined."""
    if options.command == "models" and options.source and not options.model:
        return "--from needs the name of the model"
    if options.command != "scan":
        return None
    reports = [path.resolve() for path in (options.xlsx, options.csv, options.pdf) if path]
    if options.pdf_all and not options.pdf:
        return "--pdf-all needs --pdf FOLDER"
    if len(set(reports)) < len(reports):
        return "each report needs a path of its own"
    if options.preview and (reports or options.json or options.save):
        return "--preview checks nothing, so it cannot go with --json, --save or a report"
    return None


def _run(options: Namespace, settings: Settings, say: Wording) -> int:
    match options.command:
        case "text":
            sys.stdout.write(read_text(options.file))
        case "scan":
            from detector_app.cli.scan import scan

            return scan(options, settings, say)
        case "models":
            from detector_app.cli.models import install

            install(say, options.model, options.source)
        case _:
            from detector_app.cli.lab import run

            run(options, say)
    return 0


def main(arguments: list[str] | None = None) -> int:
    parser = _parser()
    options = parser.parse_args(arguments)
    if options.command is None:
        from detector_app.gui.app import main as open_window

        return open_window()
    if mistake := _mistake(options):
        parser.error(mistake)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    start_log()
    settings, problem = load_settings()
    say = Wording(locale.getlocale()[0] or "" if settings.language == "system" else settings.language)
    try:
        if problem:
            tell(say.error(problem))
        return _run(options, settings, say)
    except AppError as error:
        tell(say.error(error))
        return 1
    except KeyboardInterrupt:
        tell(say("stage.cancelled"))
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
