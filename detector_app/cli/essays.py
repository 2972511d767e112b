"""The arguments of the commands that read a class's essays."""

from argparse import ArgumentParser
from pathlib import Path


def essay_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
    parser.add_argument("--assignment", default="", metavar="TEXT", help="what the students were asked to write")
    parser.add_argument("--keep-shared-text", action="store_true", help="also judge the text that most files share")
    parser.add_argument("--name-column", metavar="COLUMN", help="a sheet's column of names: its header or its letter")
    parser.add_argument("--essay-column", metavar="COLUMN", help="a sheet's column of essays: its header or its letter")
    sending = parser.add_mutually_exclusive_group()
    sending.add_argument("--use-endpoint", action="store_true", help="also send the masked text to the endpoint")
    sending.add_argument("--preview", action="store_true", help="only print what --use-endpoint would send")
