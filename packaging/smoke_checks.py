"""What any installed copy must do."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath

import docx
import hwpx

from detector_app.models.registry import DEFAULT_MODELS
from detector_app.samples import sample_essay
from detector_app.wording.catalogue import Wording
from host import STAGED_MODELS, Failure, run, tell
from screen import Screen
from targets import START

Essaylens = Callable[..., subprocess.CompletedProcess[str]]
"""Runs the installed command."""

KOREAN = Wording("ko")


def expect(holds: object, what: str, seen: object = "") -> None:
    if not holds:
        raise Failure(f"FAILED  {what}\n{seen}")
    tell(f"ok      {what}")


@dataclass(frozen=True)
class Essays:
    """The app's model-written samples as HWP 5 and docx, in a folder with any files that Hancom Office saved."""

    folder: Path
    korean: Path
    english: Path


def write_essays(parent: Path, hancom: list[Path]) -> Essays:
    folder = parent / "2학년 3반"
    folder.mkdir(parents=True)
    for file in hancom:
        shutil.copyfile(file, folder / file.name)
    essays = Essays(folder, folder / "급식 잔반.hwp", folder / "School start.docx")
    korean, english = hwpx.HwpxDocument.new(), docx.Document()
    for document, language in ((korean, "ko"), (english, "en")):
        for paragraph in sample_essay(language).text.strip().split("\n\n"):
            document.add_paragraph(paragraph)
    korean.save_to_path(essays.korean)
    english.save(str(essays.english))
    return essays


def check_commands(essaylens: Essaylens, essays: Essays, has_keyring: bool) -> None:
    _check_self_test(essaylens, has_keyring)
    _check_scan(essaylens, essays)
    done = essaylens("train", essays.folder, "--trained", essays.folder)
    plain = done.returncode == 1 and "pip install" in done.stderr and "Traceback" not in done.stderr
    expect(plain, "a lab command says that it needs a source install", done)


def _check_self_test(essaylens: Essaylens, has_keyring: bool) -> None:
    done = essaylens("self-test", "--json")
    expect(done.returncode == 0, "the self-test passes", done)
    report = json.loads(done.stdout)
    expect(report["system"]["can convert models"] == "no", "PyTorch is left out", report)
    found = {check["name"]: check for check in report["checks"]}
    used = [found[f"model {spec.key}"] for spec in DEFAULT_MODELS if spec.required]
    same = all(check["status"] == "passed" and check["detail"].startswith("bundled") for check in used)
    expect(same, f"{len(used)} bundled models give their stored scores", report)
    if has_keyring:
        expect(found["keyring"]["status"] == "passed", "the keyring keeps a key", report)


def _check_scan(essaylens: Essaylens, essays: Essays) -> None:
    table, handouts = essays.folder.with_name("결과.xlsx"), essays.folder.with_name("보고서")
    done = essaylens("scan", essays.folder, "--json", "--save", "--xlsx", table, "--pdf", handouts)
    expect(done.returncode == 0, "a folder with a Korean name is scanned and saved", done)
    installed, source = _findings(done.stdout), _findings(_scan_from_source(essays.folder))
    for file, language in ((essays.korean, "ko"), (essays.english, "en")):
        expect(installed[file.name][:2] == (language, "likely_ai"), f"{file.name} is likely_ai", installed)
    for name, (language, verdict, style) in source.items():
        same = installed[name][:2] == (language, verdict) and abs(installed[name][2] - style) < 1e-4
        expect(same, f"{name} gets what a source install gives it: {language}, {verdict}, style {style:.4f}", installed)
    flagged = sum(verdict == "likely_ai" for _, verdict, _ in installed.values())
    expect(table.is_file() and len(list(handouts.glob("*.pdf"))) == flagged, f"a table and {flagged} PDFs are written")


def _scan_from_source(folder: Path) -> str:
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"ESSAYLENS_HOME": home, "ESSAYLENS_MODELS": str(STAGED_MODELS)}
        return run(sys.executable, *START, "scan", folder, "--json", env=environment)


def _findings(lines: str) -> dict[str, tuple[str, str, float]]:
    """The language, the verdict and the style score, by the file's name."""
    return {
        PureWindowsPath(record["id"]).name: (
            record["language"],
            record["verdict"],
            record["signals"].get("style", {}).get("value", 0),
        )
        for record in map(json.loads, lines.splitlines())
    }


def check_window(screen: Screen, essay: str) -> None:
    """Opens and checks the Korean essay in a window that is starting. `essay` is a path to type, so is in ASCII."""
    screen.wait_for(KOREAN("welcome.title"), "first-screen")
    expect(True, "the window opens in Korean")
    screen.open_dialog("ctrl+o")
    screen.enter(essay)
    screen.wait_for(sample_essay("ko").text.strip()[:24], "essay")
    screen.activate(KOREAN("app.name"))  # Wine does not when a dialog closes.
    screen.press("ctrl+Return")
    screen.wait_for(KOREAN("outcome.likely_ai").removeprefix("AI"), "verdict")
    expect(True, "the window reads the HWP, and its screenshot shows the verdict")
