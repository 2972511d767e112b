"""The version, and the third-party licences."""

from importlib.metadata import version

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QStandardItem, QStandardItemModel
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QVBoxLayout, QWidget

from detector_app.gui.help.licences import Notice, notices
from detector_app.gui.widgets import button, fit_screen, label, row, table_view
from detector_app.gui.worker import Worker
from detector_app.wording.catalogue import Wording
from detector_app.wording.results import failure_words


class AboutDialog(QDialog):
    def __init__(self, parent: QWidget, say: Wording) -> None:
        super().__init__(parent)
        self._say = say
        self._notices: list[Notice] = []
        title = say("about.version", version=version("essaylens"))
        self.setWindowTitle(title)
        self.model = QStandardItemModel(self)
        self.model.setHorizontalHeaderLabels([say("about.name"), say("about.terms")])
        self.view = table_view(self.model, say("about.parts"))
        self.view.setColumnWidth(0, self.fontMetrics().horizontalAdvance("0" * 42))
        self.view.selectionModel().currentRowChanged.connect(self._show_text)
        self.text = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName(say("about.terms"))
        layout = QVBoxLayout(self)
        for part in (label(title, "title"), label(say("about.licence")), self.view, self.text):
            layout.addWidget(part)
        layout.addLayout(row(None, button(say("setup.close"), self.reject)))
        fit_screen(self, 760, 640)
        self.worker = Worker()
        self.worker.updated.connect(self._list)
        self.worker.failed.connect(lambda error: self.text.setPlainText(failure_words(say, error)))
        self.finished.connect(self.worker.cancel)
        self.worker.start(lambda cancel, post: post(notices()))

    def _list(self, found: list[Notice]) -> None:
        self._notices = found
        for notice in found:
            licence = notice.licence or self._say("about.unstated")
            self.model.appendRow([QStandardItem(notice.name), QStandardItem(licence)])
        self.view.selectRow(0)

    def _show_text(self, current: QModelIndex) -> None:
        self.text.setPlainText(self._notices[current.row()].text or self._say("about.no_text"))
