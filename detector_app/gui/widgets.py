"""Small pieces that the panes and dialogs share."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QMessageBox, QProgressBar, QPushButton, QWidget


def label(text: str = "", role: str = "", wrap: bool = True) -> QLabel:
    """Always plain text, so that nothing from an essay or a server is taken for markup."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    return widget


def set_or_hide(widget: QLabel, text: str) -> None:
    widget.setText(text)
    widget.setVisible(bool(text))


def button(text: str, action: Callable[[], object], primary: bool = False) -> QPushButton:
    widget = QPushButton(text, autoDefault=False)
    widget.setObjectName("primary" if primary else "")
    widget.clicked.connect(lambda: action())
    return widget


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


def tell(parent: QWidget, message: str) -> None:
    box = QMessageBox(QMessageBox.Icon.Information, "EssayLens", message, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
