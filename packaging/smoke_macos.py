"""Uses the command of the app in the macOS disk image."""

import os
import subprocess
from pathlib import Path

from host import run
from smoke_checks import check_commands, write_essays
from targets import MACOS


def smoke_test(scratch: Path, pictures: Path, hancom: list[Path]) -> None:
    volume = scratch / "volume"
    environment = os.environ | {"ESSAYLENS_HOME": str(scratch / "home"), "ESSAYLENS_MODELS": str(scratch / "models")}

    def essaylens(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
        command = [volume / "EssayLens.app/Contents/MacOS/essaylens", *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", env=environment)

    run("hdiutil", "attach", "-readonly", "-nobrowse", "-mountpoint", volume, MACOS.installer)
    try:
        check_commands(essaylens, write_essays(scratch, hancom), has_keyring=False)
    finally:
        run("hdiutil", "detach", "-force", volume)
