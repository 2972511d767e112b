"""A virtual screen, used as a person would: by reading it and by typing."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PIL import Image, ImageChops, ImageGrab
from rapidfuzz import fuzz

from host import Failure, need_packages, run

_SIZE = (1366, 768)
_SETTLING_SECONDS = 2
_CURSOR_WIDTH = 3
_LIKENESS = 80
"""Out of 100. OCR misreads a letter now and then."""


def wait_until(holds: Callable[[], object], what: str, seconds: float = 600) -> None:
    deadline = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > deadline:
            raise Failure(f"FAILED  waited {seconds} s for {what}")
        time.sleep(1)


@dataclass(frozen=True)
class Screen:
    display: str
    pictures: Path

    def press(self, *keys: str) -> None:
        self._xdotool("key", "--delay", "200", *keys)

    def open_dialog(self, key: str) -> None:
        window = self._xdotool("getwindowfocus", "-f")
        self.press(key)
        wait_until(lambda: self._xdotool("getwindowfocus", "-f") != window, f"a dialog after {key}")
        time.sleep(_SETTLING_SECONDS)

    def activate(self, title: str) -> None:
        self._xdotool("search", "--onlyvisible", "--name", f"^{title}$", "windowactivate", "--sync")

    def enter(self, text: str) -> None:
        self._xdotool("type", "--delay", "30", text)
        self.press("Return")

    def wait_for(self, words: str, name: str) -> None:
        """Until the words can be read. The screenshot is kept under `name`, whether they could or not."""
        read = Image.new("RGB", _SIZE)
        path = self.pictures / f"{name}.png"

        def shows() -> bool:
            nonlocal read
            picture = self._grab()
            left, _, right, _ = ImageChops.difference(picture, read).getbbox() or (0, 0, 0, 0)
            if right - left <= _CURSOR_WIDTH:
                return False
            read = picture
            picture.save(path)
            wanted, text = "".join(words.split()), _text_of(picture, "eng" if words.isascii() else "kor")
            return len(text) > len(wanted) and fuzz.partial_ratio(wanted, text) >= _LIKENESS

        wait_until(shows, f'"{words}"; see {path}')

    def _grab(self) -> Any:
        time.sleep(_SETTLING_SECONDS)
        return ImageGrab.grab(xdisplay=self.display)

    def _xdotool(self, *arguments: str) -> str:
        return run("xdotool", *arguments, env=os.environ | {"DISPLAY": self.display})


def _text_of(picture: Any, language: str) -> str:
    windows = picture.crop(picture.getbbox())  # The black desktop would mislead the choice of a threshold.
    grey = windows.convert("L").resize((windows.width * 2, windows.height * 2))
    image = b"P5 %d %d 255\n%s" % (*grey.size, grey.tobytes())
    command = ["tesseract", "-", "-", "-l", language, "--psm", "6"]
    done = subprocess.run(
        command, input=image, capture_output=True, check=True, env=os.environ | {"OMP_THREAD_LIMIT": "1"}
    )
    return "".join(done.stdout.decode().split())


@contextmanager
def virtual_screen(pictures: Path) -> Iterator[Screen]:
    """As large as a school laptop's, with a window manager to hand out the keyboard."""
    need_packages("xvfb", "openbox", "xdotool", "tesseract-ocr", "tesseract-ocr-eng", "tesseract-ocr-kor")
    options = ["-displayfd", "1", "-screen", "0", "{}x{}x24".format(*_SIZE), "-nolisten", "tcp", "-noreset"]
    with _running(["Xvfb", *options], stdout=subprocess.PIPE) as server:
        number = server.stdout.readline().strip() if server.stdout else b""
        if not number:
            raise Failure("Xvfb did not start.")
        display = f":{number.decode()}"
        with _running(["openbox"], env=os.environ | {"DISPLAY": display}, stdout=subprocess.DEVNULL):
            yield Screen(display, pictures)


@contextmanager
def _running(command: list[str], **options: Any) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
