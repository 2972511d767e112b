"""A sheet's name and essay columns: proposed, and then the teacher's to change."""

from pathlib import Path

from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from detector_app.cancel import CancelToken
from detector_app.documents.sheets import Columns, propose_columns
from detector_app.errors import AppError
from detector_app.gui.widgets import label, set_or_hide
from detector_app.gui.worker import Post, Worker
from detector_app.wording.catalogue import Wording

_LONGEST_HEADER = 90


class ColumnsForm(QWidget):
    def __init__(self, say: Wording) -> None:
        super().__init__()
        self._say = say
        self._sheets: list[tuple[Path, list[str], Columns]] = []
        self._chosen: dict[Path, Columns] = {}
        self.worker, self.problem = Worker(), label(role="banner")
        self.worker.updated.connect(self._proposed)
        self.sheet, self.name, self.essay = QComboBox(), QComboBox(), QComboBox()
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 0, 0)
        for box, key in ((self.sheet, "sheet"), (self.name, "name_column"), (self.essay, "essay_column")):
            box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            self._form.addRow(say(f"plan.{key}"), box)
        self._hint = label(say("plan.columns_hint"), "muted")
        self._form.addRow(self._hint)
        self._form.addRow(self.problem)
        self.sheet.currentIndexChanged.connect(self._show_sheet)
        self.name.currentIndexChanged.connect(self._changed)
        self.essay.currentIndexChanged.connect(self._changed)

    def chosen(self) -> dict[Path, Columns]:
        """Only for the sheets whose columns the teacher has seen."""
        return dict(self._chosen)

    def propose(self, sheets: list[Path]) -> None:
        def job(cancel: CancelToken, post: Post) -> None:
            for path in sheets:
                cancel.check()
                try:
                    post((path, propose_columns(path, cancel)))
                except AppError as error:
                    post((path, error))

        self.worker.cancel()
        self._sheets, self._chosen = [], {}
        self.sheet.clear()
        self.problem.hide()
        self._show_rows()
        if sheets:
            self.worker.start(job)

    def _proposed(self, proposal: tuple[Path, tuple[list[str], Columns] | AppError]) -> None:
        path, found = proposal
        if isinstance(found, AppError):
            set_or_hide(self.problem, f"{path.name}: {self._say.error(found)}")
        else:
            self._sheets.append((path, *found))
            self.sheet.addItem(path.name)
            self._show_rows()

    def _show_rows(self) -> None:
        for box, fewest in ((self.sheet, 2), (self.name, 1), (self.essay, 1), (self._hint, 1)):
            self._form.setRowVisible(box, len(self._sheets) >= fewest)

    def _show_sheet(self) -> None:
        if not self._sheets:
            return
        path, headers, proposed = self._sheets[self.sheet.currentIndex()]
        columns = self._chosen.get(path, proposed)
        titles = [" ".join(header.split())[:_LONGEST_HEADER] for header in headers]
        self.name.clear()
        self.name.addItems([self._say("plan.no_name"), *titles])
        self.name.setCurrentIndex(0 if columns.name is None else columns.name + 1)
        self.essay.clear()
        self.essay.addItems(titles)
        self.essay.setCurrentIndex(columns.essay)

    def _changed(self) -> None:
        name, path = self.name.currentIndex() - 1, self._sheets[self.sheet.currentIndex()][0]
        self._chosen[path] = Columns(None if name < 0 else name, self.essay.currentIndex())
