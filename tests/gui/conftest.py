import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QGuiApplication

from detector_app.gui.main_window import MainWindow
from detector_app.settings import Settings, save_settings
from tests.gui.driving import consent_of


@pytest.fixture
def open_window(qtbot, engine):
    def opened(language="en", endpoint=None, engine=engine):
        address, model = (endpoint.base_url, endpoint.model) if endpoint else ("", "")
        save_settings(Settings(language=language, endpoint_address=address, endpoint_model=model))
        window = MainWindow(engine)
        qtbot.addWidget(window)
        window.show()
        window.essay.use_endpoint.setChecked(endpoint is not None)
        return window

    return opened


@pytest.fixture
def drop():
    def dropped(widget, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        buttons = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        widget.dropEvent(QDropEvent(QPointF(5, 5), Qt.DropAction.CopyAction, data, *buttons))

    return dropped


@pytest.fixture
def finish(qtbot):
    return lambda owner: qtbot.waitUntil(lambda: not owner.worker.busy, timeout=600_000)


@pytest.fixture
def paste_and_check(qtbot, finish):
    """Returns the question that an AI service brings."""

    def act(window, text):
        QGuiApplication.clipboard().setText(text)
        qtbot.keyClick(window.essay.editor, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        qtbot.mouseClick(window.essay.check_button, Qt.MouseButton.LeftButton)
        return consent_of(window, finish) if window.essay.use_endpoint.isChecked() else None

    return act
