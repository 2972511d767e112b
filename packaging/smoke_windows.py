"""Installs, uses, upgrades and uninstalls the Windows installer under Wine."""

import shutil
from functools import partial
from pathlib import Path

from detector_app.settings import Settings
from host import emptied, files_in, link_tree
from screen import Screen, virtual_screen, wait_until
from smoke_checks import check_commands, check_window, expect, write_essays
from targets import WINDOWS
from windows_setup import compile_setup
from wine import Wine, fresh_windows

_REGISTRY_KEY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\EssayLens"
_KEYS = "from detector_app.llm.keys import KeyStore; keys, address = KeyStore(), 'http://127.0.0.1/v1'"


def smoke_test(scratch: Path, pictures: Path, hancom: list[Path]) -> None:
    with virtual_screen(pictures) as screen, fresh_windows(scratch, screen.display) as wine:
        laptop = _Laptop(wine, screen)
        laptop.install()
        laptop.use(hancom)
        laptop.upgrade()
        laptop.uninstall()


class _Laptop:
    def __init__(self, wine: Wine, screen: Screen) -> None:
        self.wine, self.screen = wine, screen
        self.app = wine.user / "AppData/Local/Programs/EssayLens"
        self.data = wine.user / "AppData/Local/EssayLens"
        self.shortcut = wine.user / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/EssayLens.lnk"
        self.installed: list[Path] = []

    def install(self) -> None:
        done = self.wine.run(WINDOWS.installer, "/S")
        expect(
            done.returncode == 0 and self.app.is_dir(), f"it installs silently into {self.wine.path(self.app)}", done
        )
        expect(self.shortcut.is_file() and self._is_registered(), "it is in the Start menu and the list of apps")
        self.installed = files_in(self.app)

    def use(self, hancom: list[Path]) -> None:
        essays = write_essays(self.wine.user / "Documents", hancom)
        check_commands(partial(self.wine.run, "cmd", "/c", self.app / "essaylens.cmd"), essays, has_keyring=True)
        window = self.wine.start("start", "/wait", self.shortcut)
        check_window(self.screen, self.wine.path(Path(shutil.copy(essays.korean, self.wine.drive / "essay.hwp"))))
        refused = self.wine.run(WINDOWS.installer, "/S").returncode
        expect(refused and files_in(self.app) == self.installed, "a running copy is not replaced, and gains no file")
        self.screen.press("alt+F4")
        wait_until(lambda: window.poll() is not None and "pythonw" not in self.wine.run("tasklist").stdout, "the exit")
        expect(True, "closing the window ends its processes")

    def upgrade(self) -> None:
        """Through a stand-in for an older version: this installer's script, with files that this version lacks."""
        (self.data / "home/settings.json").write_text(Settings(theme="dark").model_dump_json())
        (self.app / "runtime/내 메모.txt").write_text("The teacher's own")
        kept = self._stored()
        older = emptied(self.wine.folder / "older")
        (emptied(older / "runtime/Lib/dropped") / "module.py").touch()
        compile_setup(older, "0.0.1", setup := self.wine.folder / "older.exe")
        self._click_through(setup)
        expect((self.app / "runtime/Lib/dropped/module.py").exists(), "the wizard installs, in English and in Korean")
        done = self.wine.run(WINDOWS.installer, "/S")
        stale = set(files_in(self.app)) ^ {*self.installed, Path("runtime/내 메모.txt")}
        expect(done.returncode == 0 and not stale, "an upgrade leaves no stale file", stale)
        expect(self._stored() == kept, "an upgrade keeps the settings and the scans")

    def uninstall(self) -> None:
        kept, uninstaller, spare = self._stored(), self.app / "Uninstall.exe", self.wine.folder / "spare"
        self._python(f"{_KEYS}; keys.set(address, 'secret')")
        link_tree(self.app, spare)  # Stands for installing again.

        self.wine.run(uninstaller, "/S")
        self._wait_for_removal()
        expect(files_in(self.app) == [Path("runtime/내 메모.txt")], "the uninstaller removes only what was installed")
        expect(not self.shortcut.exists() and not self._is_registered(), "the shortcut and the entry are gone")
        expect(self._stored() == kept, "silent, it keeps the settings and the scans")

        shutil.rmtree(self.app)
        (spare / "runtime/내 메모.txt").unlink()
        link_tree(spare, self.app)
        self._answer_uninstaller("Return")
        link_tree(spare, self.app)
        expect(self._stored() == kept and self._key() == "secret", "otherwise it asks, and by default keeps them")

        self._answer_uninstaller("alt+y")
        expect(not self.app.exists() and not self.data.exists(), "told to, it deletes them, and leaves no folder")
        link_tree(spare, self.app)
        expect(self._key() == "", "the API key is deleted with them")

    def _click_through(self, setup: Path) -> None:
        for locale, welcome, finish in (
            ("en_US", "needs no administrator rights", "has been installed on your computer"),
            ("ko_KR", "관리자 권한과 인터넷 연결은", "설치가 완료되었습니다"),
        ):
            wizard = self.wine.start(setup, locale=locale)
            self.screen.wait_for(welcome, f"wizard-{locale}")
            self.screen.press("Return", "Return")
            self.screen.wait_for(finish, f"wizard-end-{locale}")
            self.screen.press("space", "Return")  # Without starting the app.
            wizard.wait(60)

    def _answer_uninstaller(self, key: str) -> None:
        self.wine.start(self.app / "Uninstall.exe")
        self.screen.wait_for("제거 할 것입니다", "uninstaller")
        self.screen.press("Return")
        self.screen.wait_for("검사 기록에는 학생들의 글이", "uninstaller-question")
        self.screen.press(key)
        self.screen.wait_for("성공적으로 제거하였습니다", "uninstaller-end")
        self.screen.press("Return")
        self._wait_for_removal()

    def _wait_for_removal(self) -> None:
        """The uninstaller returns at once, and goes on as a copy of itself."""

        def ended() -> bool:
            return not (self.app / "Uninstall.exe").exists() and "Un_" not in self.wine.run("tasklist").stdout

        wait_until(ended, "the uninstaller")

    def _is_registered(self) -> bool:
        return self.wine.run("reg", "query", _REGISTRY_KEY).returncode == 0

    def _stored(self) -> list[bytes]:
        return [(self.data / "home" / name).read_bytes() for name in ("settings.json", "scans.sqlite")]

    def _key(self) -> str:
        return self._python(f"{_KEYS}; print(keys.get(address))").strip()

    def _python(self, code: str) -> str:
        done = self.wine.run(self.app / "runtime/python.exe", "-I", "-c", code)
        done.check_returncode()
        return done.stdout
