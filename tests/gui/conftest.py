import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from detector_app.gui.main_window import MainWindow
from detector_app.settings import Settings, save_settings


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
