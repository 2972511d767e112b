"""The scripts' own environment: a source install of the last commit, with their tools.

The scripts start under any Python 3.11 or later, and run themselves again inside it.
"""

import os
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

from host import BUILD, ROOT, cached, emptied, need_packages, run, tell
from project import Project
from targets import QT_PACKAGES

SOURCE = BUILD / "source"
_ENVIRONMENT = BUILD / "workshop"
_PYTHON = _ENVIRONMENT / "bin" / "python"


def is_inside() -> bool:
    return Path(sys.prefix).resolve() == _ENVIRONMENT.resolve()


def is_ready() -> bool:
    return (_ENVIRONMENT / "bin" / "essaylens").exists()


def wheel() -> Path:
    return next((SOURCE / "dist").glob("*.whl"))


def uv(*arguments: str | Path, **options: object) -> str:
    return run(_ENVIRONMENT / "bin" / "uv", "--quiet", *arguments, **options)


def prepare() -> None:
    need_packages("git", *QT_PACKAGES, *([] if find_spec("ensurepip") else ["python3-venv"]))
    archive = emptied(SOURCE) / "source.tar"
    run("git", "-C", ROOT, "archive", "--output", archive, "HEAD")
    run("tar", "--no-same-permissions", "-xf", archive, "-C", SOURCE)
    commit = run("git", "-C", ROOT, "log", "-1", "--format=%h (%s)").strip()
    tell(f"The app is taken from commit {commit}, without any uncommitted change")
    requirements = Project.read(SOURCE).building

    def create(folder: Path) -> None:
        run(sys.executable, "-m", "venv", folder)
        run(_PYTHON, "-m", "pip", "install", "--quiet", "--no-compile", *requirements)

    cached(_ENVIRONMENT, requirements, create)
    uv("build", "--wheel", "--python", _PYTHON, SOURCE)
    uv("pip", "install", "--python", _PYTHON, "--no-deps", "--reinstall", wheel())


def enter() -> NoReturn:
    os.execv(_PYTHON, [str(_PYTHON), "-E", *sys.argv])
