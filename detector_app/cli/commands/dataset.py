"""Build paper 1's pairwise set from people's texts, with the endpoint."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from detector_app.cli.counting import positive
from detector_app.settings import Settings
from detector_app.wording.catalogue import Wording


def arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="people's texts: whatever scan reads")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="FILE", help="JSON Lines; an unfinished one is continued"
    )
    parser.add_argument("--limit", type=positive, metavar="N", help="only the first N anchors")
    parser.add_argument(
        "--passages", type=positive, default=2, metavar="N", help="an anchor is a text's first N passages (default: 2)"
    )
    parser.add_argument("--json", action="store_true", help="print the latency and the tokens as JSON")
    sending = parser.add_mutually_exclusive_group(required=True)
    sending.add_argument("--use-endpoint", action="store_true", help="send the masked anchors to the endpoint")
    sending.add_argument("--preview", action="store_true", help="only print what --use-endpoint would send")


def run(options: Namespace, settings: Settings, say: Wording) -> int:
    from detector_app.cli.pairwise import build_dataset

    if options.output.suffix != ".jsonl":
        options.parser.error("the output's name must end in .jsonl")
    return build_dataset(options, settings, say)
