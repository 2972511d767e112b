"""The app's icon, in the forms that installers want."""

from pathlib import Path
from typing import Any

from PIL import Image, ImageQt
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from detector_app.paths import resource

SVG = resource("icons", "essaylens.svg")
_WIZARD_SIZE = (328, 628)  # Twice NSIS's, for scaled displays.
_WIZARD_COLOUR = "#1f5fa8"


def _icon(size: int) -> Any:
    reader = QImageReader(str(SVG))
    reader.setScaledSize(QSize(size, size))
    return ImageQt.fromqimage(reader.read())


def write_icon(path: Path) -> None:
    """An `.ico` or an `.icns`, with all its sizes."""
    _icon(1024).save(path)


def write_wizard_picture(path: Path) -> None:
    picture, icon = Image.new("RGB", _WIZARD_SIZE, _WIZARD_COLOUR), _icon(220)
    picture.paste(icon, ((picture.width - icon.width) // 2, picture.height // 5), icon)
    picture.save(path)
