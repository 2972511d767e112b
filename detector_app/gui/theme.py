"""Light and dark colours. Blue and orange carry the meaning, as colour-blind people can tell them apart."""

from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QApplication


@dataclass(frozen=True)
class Colours:
    window: str
    card: str
    border: str
    text: str
    muted: str
    accent: str
    on_accent: str
    machine: str
    machine_tint: str
    people: str
    people_tint: str
    heat: str


LIGHT = Colours(
    window="#f2f4f7",
    card="#ffffff",
    border="#d0d6de",
    text="#1b222c",
    muted="#5b6675",
    accent="#1f5fa8",
    on_accent="#ffffff",
    machine="#b84a00",
    machine_tint="#ffe3c7",
    people="#0072b2",
    people_tint="#d6eaf8",
    heat="#a58ae6",
)
DARK = Colours(
    window="#171b21",
    card="#222831",
    border="#3d4654",
    text="#e7ebf0",
    muted="#a0abba",
    accent="#7ab4f5",
    on_accent="#10151c",
    machine="#f5a04a",
    machine_tint="#56371a",
    people="#56b4e9",
    people_tint="#1c3d57",
    heat="#6d4fc2",
)

_STYLE_SHEET = """
QFrame#card, QTabWidget::pane {{ background: {card}; border: 1px solid {border}; border-radius: 8px; }}
QFrame#target {{ background: {window}; border: 1px dashed {muted}; border-radius: 8px; }}
QLabel[role="muted"] {{ color: {muted}; }}
QLabel[role="heading"] {{ font-weight: 600; }}
QLabel[role="title"] {{ font-size: 15pt; font-weight: 700; }}
QLabel[role="alert"] {{ font-size: 15pt; font-weight: 700; color: {machine}; }}
QLabel[role="banner"] {{ background: {people_tint}; border-radius: 6px; padding: 6px 10px; }}
QPlainTextEdit, QTextEdit, QLineEdit {{
    background: {card}; border: 1px solid {border}; border-radius: 6px; padding: 4px; }}
QPlainTextEdit:focus, QTextEdit:focus, QLineEdit:focus {{ border-color: {accent}; }}
QLineEdit:disabled {{ background: {window}; }}
QPushButton {{ background: {card}; border: 1px solid {border}; border-radius: 6px; padding: 6px 14px; }}
QPushButton:hover, QPushButton:focus {{ border-color: {accent}; }}
QPushButton#primary {{ background: {accent}; color: {on_accent}; border-color: {accent}; font-weight: 600; }}
QPushButton#primary:focus {{ border-color: {text}; }}
QPushButton:disabled, QPushButton#primary:disabled {{ background: {window}; color: {muted}; border-color: {border}; }}
QPushButton::menu-indicator {{ width: 0; }}
QCheckBox::indicator:unchecked {{ background: {card}; border: 1px solid {muted}; border-radius: 2px; }}
QTabBar::tab {{ padding: 6px 12px; color: {muted}; border-bottom: 2px solid transparent; }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
QTabBar::tab:focus {{ background: {people_tint}; }}
QProgressBar {{ background: {border}; border: none; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QTableView, QListWidget {{
    background: {card}; border: 1px solid {border}; border-radius: 6px; padding: 2px;
    selection-background-color: {people_tint}; selection-color: {text}; }}
QTableView:focus, QListWidget:focus {{ border-color: {accent}; }}
QListWidget::item {{ padding: 5px; }}
QListWidget::item:selected {{ background: {people_tint}; color: {text}; }}
QTableView::indicator:unchecked {{ background: {card}; border: 1px solid {muted}; border-radius: 2px; }}
QHeaderView {{ background: {card}; }}
QHeaderView::section {{
    background: {card}; color: {muted}; border: none; border-bottom: 1px solid {border}; padding: 5px 4px; }}
QSplitter::handle {{ background: transparent; }}
"""


def colours() -> Colours:
    """Those in use."""
    return DARK if QGuiApplication.palette().window().color() == QColor(DARK.window) else LIGHT


def apply_theme(choice: str) -> None:
    """`choice` is `light`, `dark` or `system`."""
    system_is_dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    chosen = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    application, sheet = QApplication.instance(), _STYLE_SHEET.format(**vars(chosen))
    assert isinstance(application, QApplication)
    if application.styleSheet() == sheet:
        return
    palette = QPalette(QColor(chosen.card), QColor(chosen.window))
    role = QPalette.ColorRole
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), chosen.text),
        ((role.Base, role.ToolTipBase), chosen.card),
        ((role.PlaceholderText,), chosen.muted),
        ((role.Highlight, role.Accent, role.Link), chosen.accent),
        ((role.HighlightedText,), chosen.on_accent),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    application.setStyleSheet("")  # Qt is slower to replace a sheet than to set a first one.
    application.setStyle("Fusion")
    palette.setColor(QPalette.ColorGroup.Disabled, role.Text, QColor(chosen.muted))
    application.setPalette(palette)
    application.setStyleSheet(sheet)
