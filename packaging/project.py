"""What pyproject.toml says that each kind of installation needs."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from host import Failure

_SOURCE_ONLY = re.compile(r"^ *# Export and lab only.*?^(?=\])", re.MULTILINE | re.DOTALL)
"""The comment in `dependencies`, and all that follows it there."""


@dataclass(frozen=True)
class Project:
    version: str
    description: str
    installed: list[str]
    """The requirements of an installed app."""
    building: list[str]
    """Those of a source install, and the tools of the builds and the smoke tests."""

    @classmethod
    def read(cls, source: Path) -> Self:
        text = (source / "pyproject.toml").read_text("utf-8")
        without, found = _SOURCE_ONLY.subn("", text)
        if found != 1:
            raise Failure('The dependencies in pyproject.toml need one comment that begins "Export and lab only".')
        whole = tomllib.loads(text)
        return cls(
            whole["project"]["version"],
            whole["project"]["description"],
            tomllib.loads(without)["project"]["dependencies"],
            whole["project"]["dependencies"] + whole["dependency-groups"]["installers"],
        )
