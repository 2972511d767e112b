"""List, export, import and delete the profiles made from students' essays."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from detector_app.settings import Settings
from detector_app.wording.catalogue import Wording


def arguments(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    actions.add_parser("list", help="print each profile with its languages and models")
    export = actions.add_parser("export", help="write a profile to one file, for a colleague")
    export.add_argument("name", metavar="NAME")
    export.add_argument("file", type=Path, metavar="FILE")
    export.add_argument("--replace", action="store_true", help="replace the file if it exists")
    take = actions.add_parser("import", help="add a profile from a file")
    take.add_argument("file", type=Path, metavar="FILE")
    take.add_argument("--name", help="under this name, not its own")
    take.add_argument("--replace", action="store_true", help="replace a profile of that name")
    actions.add_parser("delete", help="delete a profile").add_argument("name", metavar="NAME")


def run(options: Namespace, settings: Settings, say: Wording) -> int:
    from detector_app.cli.profiles import ACTIONS

    ACTIONS[options.action](options, settings, say)
    return 0
