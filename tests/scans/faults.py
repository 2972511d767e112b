"""Other processes, and what a fault's message must tell the teacher to do."""

import sys
from subprocess import PIPE, Popen

from detector_app.errors import AppError
from detector_app.wording.catalogue import Wording

ADVICE = {
    "cannot_write": ("Free some disk space", "확인하세요"),
    "plan_damaged": ("begin a new scan", "새 검사를 시작하세요"),
    "profile_damaged": ("Import a good copy", "가져오거나"),
    "profile_newer": ("Update", "업데이트하세요"),
    "report_unwritable": ("disk is not full", "확인하세요"),
    "result_damaged": ("Scan again", "다시 검사하세요"),
    "scan_deleted": ("Open it again", "다시 여세요"),
    "scans_busy": ("Try again", "다시 시도하세요"),
    "scans_damaged": ("Restart", "다시 시작하세요"),
    "scans_gone": ("Export what you need", "내보내거나"),
    "scans_newer": ("Update", "업데이트하세요"),
    "scans_set_aside": ("Scan the class again", "다시 검사하거나"),
    "settings_damaged": ("Open Settings", "다시 고르세요"),
    "settings_newer": ("update EssayLens", "업데이트하세요"),
    "settings_unreadable": ("restart", "다시 시작하세요"),
    "text_damaged": ("scan again", "다시 검사하세요"),
}
COMMAND = "from detector_app.cli.main import main; sys.exit(main())"


def advised(error):
    """The error's code, once its message is seen to say what to do in both languages."""
    for language, advice in zip(("en", "ko"), ADVICE[error.code], strict=True):
        assert advice in Wording(language).error(error)
    return error.code


def refusal(action, *arguments):
    try:
        action(*arguments)
    except AppError as error:
        return advised(error)
    return None


def started(code, *arguments, under=()):
    """In `code`, `kill()` ends the process as the task manager would."""
    prelude = "import os, sys, psutil\ndef kill(): psutil.Process().kill(); os.abort()\n"
    command = [*under, sys.executable, "-B", "-c", prelude + code, *map(str, arguments)]
    return Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, encoding="utf-8")


def ended(process):
    out, err = process.communicate()
    return process.returncode, out, err


def traces(folder, *words):
    data = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    return [word for word in words if word.encode() in data]
