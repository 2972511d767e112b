"""Small pieces that the panes and dialogs share."""

import html
from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QAbstractItemModel, QSize, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QMessageBox,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QTableView,
    QWidget,
)


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    """Always plain text, so that nothing from an essay or a server is taken for markup."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def name_label(role: str) -> QLabel:
    """For the name of a file or a student, which must not widen the window however long it is."""
    widget = label(role=role, wrap=False)
    widget.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return widget


def tooltip(*lines: str) -> str:
    """Qt takes a tooltip for markup whenever it looks like some."""
    return "".join(f"<div>{html.escape(line)}</div>" for line in lines if line)


def set_or_hide(widget: QLabel, text: str) -> None:
    widget.setText(text)
    widget.setVisible(bool(text))


def button(text: str, action: Callable[[], object], primary: bool = False) -> QPushButton:
    widget = QPushButton(text, autoDefault=False)
    widget.setObjectName("primary" if primary else "")
    widget.clicked.connect(lambda: action())
    return widget


def choice(names: Mapping[Any, str], current: object = None) -> QComboBox:
    """Its data are the keys. It begins at `current`, or else at the first."""
    box = QComboBox()
    for value, name in names.items():
        box.addItem(name, value)
    box.setCurrentIndex(max(0, box.findData(current)))
    return box


def table_view(model: QAbstractItemModel, name: str) -> QTableView:
    """Of whole rows, one selected at a time. Tab leaves it."""
    view = QTableView(showGrid=False, wordWrap=False)
    view.setTabKeyNavigation(False)
    view.setAccessibleName(name)
    view.setModel(model)
    view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    view.setEditTriggers(QTableView.EditTrigger.NoEditTriggers)
    view.verticalHeader().hide()
    view.verticalHeader().setDefaultSectionSize(view.fontMetrics().lineSpacing() + 12)
    header = view.horizontalHeader()
    header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    header.setHighlightSections(False)
    header.setStretchLastSection(True)
    return view


def scrolling(widget: QWidget) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(widget)
    for part in (area.viewport(), widget):
        part.setAutoFillBackground(False)
    return area


def card() -> QFrame:
    frame = QFrame()
    frame.setObjectName("card")
    return frame


def row(*widgets: QWidget | None) -> QHBoxLayout:
    """None stands for stretch."""
    layout = QHBoxLayout()
    for widget in widgets:
        if widget is None:
            layout.addStretch()
        else:
            layout.addWidget(widget)
    return layout


def show_progress(bar: QProgressBar, done: int, total: int) -> None:
    """With no total, the bar only shows that work goes on."""
    bar.setRange(0, 1000 if total else 0)
    bar.setValue(1000 * done // max(total, 1))
    bar.show()


def fit_screen(window: QWidget, width: int, height: int) -> None:
    window.resize(QSize(width, height).boundedTo(window.screen().availableSize() - QSize(20, 40)))


def open_dialog(dialog: QDialog) -> None:
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


def tell(parent: QWidget, message: str) -> None:
    open_dialog(_message_box(parent, QMessageBox.Icon.Information, message))


def tell_and_wait(message: str) -> None:
    """For when there is no window."""
    _message_box(None, QMessageBox.Icon.Critical, message).exec()


def confirm(parent: QWidget, question: str, yes: str, no: str, action: Callable[[], object]) -> None:
    """Enter and Escape both say no."""
    box = _message_box(parent, QMessageBox.Icon.Warning, question)
    box.addButton(yes, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(no, QMessageBox.ButtonRole.RejectRole))
    box.accepted.connect(action)
    open_dialog(box)


def _message_box(parent: QWidget | None, icon: QMessageBox.Icon, message: str) -> QMessageBox:
    box = QMessageBox(icon, "EssayLens", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(message)
    return box
