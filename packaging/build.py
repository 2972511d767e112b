"""Builds an installer of the last commit into dist/. See docs/installers.md."""

import os
import shutil
from argparse import ArgumentParser
from pathlib import Path

import workshop
from host import DIST, Failure, size_of, tell
from project import Project
from targets import LINUX, MACOS, TARGETS, WINDOWS, Target


def build(target: Target, corpus: list[Path]) -> None:
    """In the workshop, which has what these import."""
    import linux_deb
    import macos_dmg
    import windows_setup
    from bundle import assemble
    from detector_app.errors import AppError
    from detector_app.wording.catalogue import Wording

    project = Project.read(workshop.SOURCE)
    try:
        bundle = assemble(target, project, corpus)
    except AppError as error:
        raise Failure(Wording("en").error(error)) from error
    tell(f"Packing {size_of(bundle) / 1e6:,.0f} MB")
    DIST.mkdir(exist_ok=True)
    package = {WINDOWS: windows_setup.package, LINUX: linux_deb.package, MACOS: macos_dmg.package}[target]
    package(bundle, project)
    tell(f"Made {target.installer}, {target.installer.stat().st_size / 1e6:,.0f} MB")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=TARGETS)
    parser.add_argument(
        "--corpus", nargs="+", type=Path, default=[], metavar="FOLDER", help="labelled texts, for KoBART's profile"
    )
    options = parser.parse_args()
    if absent := [str(folder) for folder in options.corpus if not folder.is_dir()]:
        parser.error(f"no such folder: {', '.join(absent)}")
    if not shutil.which("micromamba"):
        raise Failure("The build takes Python from conda-forge with micromamba. Put micromamba on the PATH.")
    os.umask(0o022)
    if not workshop.is_inside():
        workshop.prepare()
        workshop.enter()
    build(TARGETS[options.system], options.corpus)


if __name__ == "__main__":
    main()
