"""Prints a Markdown table for each part. Run it on an idle machine."""

import inspect
import os
import sys
import tempfile
import traceback
from argparse import ArgumentParser, Namespace
from pathlib import Path

from benchmarks.inputs import Inputs
from benchmarks.parts import PARTS
from detector_app.lab.corpus import Record, read_records
from detector_app.lab.tables import line, table
from detector_app.settings import Settings, save_settings

_ROOT = Path(__file__).parents[1]
_LANGUAGES = {"en": "English", "ko": "Korean"}


def main() -> int:
    parser = ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="+", choices=[*PARTS, "all"], metavar="PART", help=f"all, {', '.join(PARTS)}")
    parser.add_argument("--corpus", type=Path, default=_ROOT / "corpus", metavar="FOLDER", help="to draw texts from")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--size", type=float, default=1.0, help="under 1, shrinks the large inputs for a quick try")
    parser.add_argument("--files", type=Path, metavar="FOLDER", help="real HWP and HWPX files, for `formats`")
    options = parser.parse_args()
    if sys.platform == "linux" and "DISPLAY" not in os.environ:
        os.execvp("xvfb-run", ["xvfb-run", "-a", "-s", "-screen 0 1366x768x24", sys.executable, *sys.orig_argv[1:]])
    records = list(read_records([options.corpus]).values())
    status = 0
    for name in PARTS if "all" in options.parts else options.parts:
        try:
            _print_table(name, records, options)
        except Exception:  # The other parts are still worth having.
            traceback.print_exc()
            status = 1
    return status


def _print_table(name: str, records: list[Record], options: Namespace) -> None:
    columns, measured = [""], []
    for language, heading in ({"en": "Both languages"} if name == "class" else _LANGUAGES).items():
        with tempfile.TemporaryDirectory() as folder:
            os.environ["ESSAYLENS_HOME"] = str(Path(folder, "home"))
            save_settings(Settings.model_validate({"language": language}))
            inputs = Inputs(records, language, Path(folder), options.seed, options.size, options.files)
            measured.append(dict(PARTS[name](inputs)))
        columns += [f"{heading}, s", "Peak MB", "Longest stall, ms"]
    rows = (line(row, *(cell for own in measured for cell in own[row].cells)) for row in measured[0])
    title, *caption = str(inspect.getdoc(PARTS[name])).splitlines()
    print(*table(title.rstrip("."), columns, rows), *caption, sep="\n", flush=True)


if __name__ == "__main__":
    sys.exit(main())
