"""Whose work the app is built on."""

import re
import tomllib
from dataclasses import dataclass
from importlib.metadata import Distribution, distributions
from pathlib import Path

from detector_app.paths import resource

_LICENCE_FILE = re.compile(r"(?i)\.dist-info/.*(licen[cs]e|copying|notice)|(licen[cs]e|copying|notices?)(\.txt|\.md)?$")
_OWN = ["essaylens"]
_LONGEST_NAME = 80
"""Some packages put a licence's whole text where its name belongs."""


@dataclass(frozen=True)
class Notice:
    """`licence` is empty where no name is stated."""

    name: str
    licence: str
    text: str


def notices() -> list[Notice]:
    """Qt, Python and the models, and then every installed distribution."""
    listed = tomllib.loads(resource("licences", "notices.toml").read_text("utf-8"))["notice"]
    own = [
        Notice(
            entry["name"],
            entry["licence"],
            "\n\n".join([entry["text"], *(resource("licences", n).read_text("utf-8") for n in entry.get("texts", ()))]),
        )
        for entry in listed
    ]
    installed = {_notice(found) for found in distributions() if found.metadata.get_all("Name", _OWN) != _OWN}
    return [*own, *sorted(installed, key=lambda notice: notice.name.lower())]


def _notice(distribution: Distribution) -> Notice:
    metadata = distribution.metadata
    stated = " ".join(metadata.get_all("License-Expression") or metadata.get_all("License", [])).strip()
    classified = [c.rpartition(" :: ")[2] for c in metadata.get_all("Classifier", []) if c.startswith("License ::")]
    is_name = 0 < len(stated) <= _LONGEST_NAME and "\n" not in stated
    # From RECORD itself: `Distribution.files` would look for each of a package's thousands of files.
    paths = (line.partition(",")[0] for line in (distribution.read_text("RECORD") or "").splitlines())
    files = [Path(str(distribution.locate_file(path))) for path in paths if _LICENCE_FILE.search(path)]
    texts = [file.read_text("utf-8", "replace") for file in files if file.is_file()]
    return Notice(
        f"{metadata['Name']} {metadata['Version']}",
        stated if is_name else ", ".join(classified),
        "\n\n".join(texts) or ("" if is_name else stated),
    )
