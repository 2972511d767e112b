"""Installs an installer from dist/, uses it as a teacher would, and removes it. See docs/installers.md."""

import os
import tempfile
from argparse import ArgumentParser
from importlib import import_module
from pathlib import Path

import workshop
from host import BUILD, ROOT, Failure, emptied, tell
from targets import MACOS, TARGETS

_SHARED = ROOT.parent / "shared" / "documents"
_SHARED_HWPS = (_SHARED / "tika__testHWP-v5b.hwp", _SHARED / "rhwp__footnote-01.hwp")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=TARGETS)
    parser.add_argument(
        "--hwp",
        type=Path,
        nargs="+",
        default=[file for file in _SHARED_HWPS if file.is_file()],
        metavar="FILE",
        help="documents that Hancom Office saved, to check beside the samples",
    )
    options = parser.parse_args()
    target = TARGETS[options.system]
    if absent := [str(file) for file in options.hwp if not file.is_file()]:
        parser.error(f"no such file: {', '.join(absent)}")
    if not target.installer.is_file():
        raise Failure(f"There is no {target.installer}. Run: python packaging/build.py {target.name}")
    if target is not MACOS and os.geteuid():
        raise Failure("This smoke test installs packages, and needs root.")
    if not workshop.is_inside():
        if not workshop.is_ready():
            workshop.prepare()
        workshop.enter()
    if not options.hwp:
        tell("Without --hwp, no file that Hancom Office saved is checked.")
    pictures = emptied(BUILD / f"screenshots-{target.name}")
    with tempfile.TemporaryDirectory() as scratch:
        import_module(f"smoke_{target.name}").smoke_test(Path(scratch), pictures, options.hwp)
    tell(f"Passed. Any screenshots are in {pictures}")


if __name__ == "__main__":
    main()
