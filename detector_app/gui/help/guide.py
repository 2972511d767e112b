"""The teacher's guide, from the Markdown pages in `resources/guide`."""

from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QHBoxLayout, QListWidget, QTextBrowser, QVBoxLayout, QWidget

from detector_app.gui.widgets import button, fit_screen, row
from detector_app.paths import resource
from detector_app.wording.catalogue import Wording

_PICTURE_WIDTH = 720


class _Page(QTextBrowser):
    """Follows no link by itself."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self._folder = Path()
        self.document().setDocumentMargin(16)

    def show_page(self, file: Path) -> None:
        self._folder = file.parent
        self.setMarkdown(file.read_text("utf-8"))
        self._space_out()

    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Qt would show a picture at its full size, or scale it coarsely."""
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return None
        ratio, picture = self.devicePixelRatioF(), QImage(str(self._folder / QUrl(name).path()))
        scaled = picture.scaledToWidth(round(_PICTURE_WIDTH * ratio), Qt.TransformationMode.SmoothTransformation)
        scaled.setDevicePixelRatio(ratio)
        return scaled

    def _space_out(self) -> None:
        """Qt sets Markdown with hardly any room around headings and in tables."""
        block = self.document().begin().next()
        while block.isValid():
            if (style := block.blockFormat()).headingLevel():
                style.setTopMargin(20)
                style.setBottomMargin(6)
                QTextCursor(block).setBlockFormat(style)
            block = block.next()
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                cells = table.format()
                cells.setCellPadding(6)
                cells.setTopMargin(6)
                cells.setBottomMargin(6)
                table.setFormat(cells)


class GuideDialog(QDialog):
    def __init__(self, parent: QWidget, say: Wording) -> None:
        super().__init__(parent)
        self.setWindowTitle(say("help.guide_title"))
        self._files = sorted(resource("guide", say.language).glob("*.md"))
        self.pages, self.page = QListWidget(), _Page()
        self.pages.setWordWrap(True)
        self.pages.setAccessibleName(say("help.pages"))
        self.pages.setFixedWidth(220)
        self.pages.addItems([file.read_text("utf-8").partition("\n")[0].removeprefix("# ") for file in self._files])
        self.pages.currentRowChanged.connect(lambda number: self.page.show_page(self._files[number]))
        self.page.anchorClicked.connect(self._follow)
        sides = QHBoxLayout()
        sides.addWidget(self.pages)
        sides.addWidget(self.page, 1)
        layout = QVBoxLayout(self)
        layout.addLayout(sides, 1)
        layout.addLayout(row(None, button(say("setup.close"), self.reject)))
        fit_screen(self, _PICTURE_WIDTH + 320, 760)
        self.pages.setCurrentRow(0)

    def _follow(self, link: QUrl) -> None:
        """The guide links only to its own pages."""
        self.pages.setCurrentRow([file.name for file in self._files].index(link.fileName()))
