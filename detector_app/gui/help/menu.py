"""The Help button and its menu."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence
from PySide6.QtWidgets import QMenu, QPushButton

from detector_app.gui.help.about import AboutDialog
from detector_app.gui.help.guide import GuideDialog
from detector_app.gui.help.self_test_dialog import SelfTestDialog
from detector_app.gui.widgets import open_dialog
from detector_app.models.installed import ModelFolder
from detector_app.paths import home_dir
from detector_app.wording.catalogue import Wording


class HelpButton(QPushButton):
    def __init__(self, say: Wording, models: ModelFolder) -> None:
        super().__init__(say("help.menu"))
        menu = QMenu(self)
        self.guide = menu.addAction(say("help.guide"), lambda: open_dialog(GuideDialog(self.window(), say)))
        self.guide.setShortcut(QKeySequence("F1"))
        self.sample_class = menu.addAction(say("welcome.class"))
        menu.addSeparator()
        self.self_test = menu.addAction(
            say("help.self_test"), lambda: open_dialog(SelfTestDialog(self.window(), say, models))
        )
        menu.addAction(say("help.log"), lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(home_dir())))
        menu.addSeparator()
        self.about = menu.addAction(say("help.about"), lambda: open_dialog(AboutDialog(self.window(), say)))
        self.setMenu(menu)
