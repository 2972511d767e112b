"""The Export menu."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from platformdirs import user_documents_path
from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QMenu, QPushButton

from detector_app.cancel import CancelToken
from detector_app.gui.classes.run import thinned
from detector_app.gui.widgets import open_dialog
from detector_app.gui.worker import Post
from detector_app.reports.pdf_files import pdf_name, write_pdf, write_pdfs
from detector_app.reports.spreadsheets import write_csv, write_xlsx
from detector_app.reports.steps import Report
from detector_app.reports.summary import student_label
from detector_app.reports.targets import safe_stem, would_be_scanned
from detector_app.scans.model import Row, Scan
from detector_app.scans.store import Store
from detector_app.verdict.decide import Outcome
from detector_app.wording.catalogue import Wording

_MOST_LISTED = 5
_Writer = Callable[[Path, CancelToken, Report], list[str]]
"""Returns what to tell the teacher."""


@dataclass(frozen=True)
class Exporting:
    done: int
    total: int


def copy_notes(rows: Sequence[Row]) -> None:
    """Needs neither the store nor the disk, so the notes can be saved from any fault of theirs."""
    QGuiApplication.clipboard().setText(
        "\n".join(f"{student_label(row.source)}: {row.note}" for row in rows if row.note)
    )


class ExportButton(QPushButton):
    """Its jobs post `Exporting`, and at last a sentence for the teacher."""

    job_ready = Signal(object)

    def __init__(self, say: Wording, store: Store) -> None:
        super().__init__(say("export.title"), autoDefault=False)
        self._say, self._store = say, store
        self._folder = user_documents_path() if user_documents_path().is_dir() else Path.home()
        self.setMenu(QMenu(self))

    def offer(self, scan: Scan, rows: Sequence[Row], chosen: Row | None) -> None:
        """Fills the menu, as it is about to show."""
        outcomes = {row.finding.outcome for row in rows if row.finding}
        self.menu().clear()
        for key, action, possible in (
            ("xlsx", partial(self._table, scan, write_xlsx, "xlsx"), bool(rows)),
            ("csv", partial(self._table, scan, write_csv, "csv"), bool(rows)),
            ("flagged", lambda: self._pdfs(scan, False), Outcome.LIKELY_AI in outcomes),
            ("every", lambda: self._pdfs(scan, True), bool(outcomes)),
            ("chosen", lambda: self._pdf(scan, chosen) if chosen else None, bool(chosen and chosen.finding)),
            ("notes", lambda: copy_notes(rows), any(row.note for row in rows)),
        ):
            self.menu().addAction(self._say(f"export.{key}"), action).setEnabled(possible)

    def _table(self, scan: Scan, writer: Callable[..., None], suffix: str) -> None:
        def write(path: Path, cancel: CancelToken, report: Report) -> list[str]:
            writer(self._say, self._store, scan.key, path, cancel, report)
            return [self._say("command.written", path=path)]

        self._ask(scan, write, f"{safe_stem(scan.plan.paths[0].stem)} - EssayLens.{suffix}")

    def _pdf(self, scan: Scan, row: Row) -> None:
        def write(path: Path, cancel: CancelToken, report: Report) -> list[str]:
            write_pdf(self._say, self._store, scan.key, row.key, path, cancel)
            return [self._say("command.written", path=path)]

        self._ask(scan, write, pdf_name(row))

    def _pdfs(self, scan: Scan, every: bool) -> None:
        say = self._say

        def write(folder: Path, cancel: CancelToken, report: Report) -> list[str]:
            written = write_pdfs(say, self._store, scan.key, folder, every, cancel, report)
            skipped = [f"{student_label(row.source)}: {say.error(error)}" for row, error in written.skipped]
            count = [say("export.skipped", count=len(skipped))] if skipped else []
            return [say("export.pdfs", count=len(written.paths), path=folder), *count, *skipped[:_MOST_LISTED]]

        self._ask(scan, write)

    def _ask(self, scan: Scan, write: _Writer, name: str = "") -> None:
        """For a file, or without a `name`, for a folder."""
        dialog = QFileDialog(self.window(), directory=str(self._folder))
        if suffix := Path(name).suffix:
            dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
            dialog.setNameFilter(f"{suffix[1:].upper()} (*{suffix})")
            dialog.setDefaultSuffix(suffix)
            dialog.selectFile(name)
        else:
            dialog.setWindowTitle(self._say("export.folder"))
            dialog.setFileMode(QFileDialog.FileMode.Directory)
        dialog.fileSelected.connect(lambda chosen: self._start(scan, write, Path(chosen)))
        open_dialog(dialog)

    def _start(self, scan: Scan, write: _Writer, path: Path) -> None:
        def job(cancel: CancelToken, post: Post) -> None:
            inside = [self._say("command.inside_scan", path=path)] if would_be_scanned(scan.plan, path) else []
            report = thinned(post)
            written = write(path, cancel, lambda done, total: report(Exporting(done, total)))
            post("\n\n".join([*written, *inside]))

        self._folder = path.parent
        self.job_ready.emit(job)
