"""What any installed copy must do."""

import json
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import docx
import hwpx

from detector_app.models.registry import DEFAULT_MODELS
from detector_app.samples import sample_essay
from detector_app.wording.catalogue import Wording
from host import Failure, tell
from screen import Screen

Essaylens = Callable[..., subprocess.CompletedProcess[str]]
"""Runs the installed command."""

KOREAN = Wording("ko")


def expect(holds: object, what: str, seen: object = "") -> None:
    if not holds:
        raise Failure(f"FAILED  {what}\n{seen}")
    tell(f"ok      {what}")


@dataclass(frozen=True)
class Essays:
    """The app's model-written samples as HWP 5 and docx, and if there is one an HWP that Hancom Office saved."""

    folder: Path
    korean: Path
    english: Path
    hancom: Path | None


def write_essays(parent: Path, hancom: Path | None) -> Essays:
    folder = parent / "2학년 3반"
    folder.mkdir(parents=True)
    copy = Path(shutil.copyfile(hancom, folder / "한컴 문서.hwp")) if hancom else None
    essays = Essays(folder, folder / "급식 잔반.hwp", folder / "School start.docx", copy)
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
    records = [json.loads(line) for line in done.stdout.splitlines()]
    wanted = [(essays.korean, "ko", "likely_ai"), (essays.english, "en", "likely_ai")]
    for file, language, verdict in wanted + ([(essays.hancom, "ko", "no_signs")] if essays.hancom else []):
        record = next(record for record in records if record["id"].endswith(file.name))
        right = (record["language"], record["verdict"]) == (language, verdict)
        expect(right, f"{file.name} is {language} and {verdict} (score {record['score']})", record)
    expect(table.is_file() and len(list(handouts.glob("*.pdf"))) == 2, "the table and two PDFs are written")


def check_window(screen: Screen, essay: str) -> None:
    """Opens and checks the Korean essay in a window that is starting. `essay` is a path to type, so is in ASCII."""
    screen.wait_for(KOREAN("welcome.title"), "first-screen")
    expect(True, "the window opens in Korean")
    screen.press("ctrl+o")
    screen.wait_for(KOREAN("essay.filter").partition("(")[0] + "(*.hwp", "file-dialog")
    screen.enter(essay)
    screen.wait_for(sample_essay("ko").text.strip()[:24], "essay")
    screen.press("ctrl+Return")
    screen.wait_for(KOREAN("outcome.likely_ai"), "verdict")
    expect(True, "the window reads the HWP, and its screenshot shows the verdict")
