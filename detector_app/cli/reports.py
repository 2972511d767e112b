"""`--xlsx`, `--csv` and `--pdf`."""

from argparse import Namespace

from detector_app.cli.terminal import tell
from detector_app.errors import AppError
from detector_app.reports.spreadsheets import write_csv, write_xlsx
from detector_app.reports.targets import check_target, would_be_scanned
from detector_app.scans.model import Plan
from detector_app.scans.store import Store
from detector_app.wording.catalogue import Wording


def check_reports(say: Wording, options: Namespace, plan: Plan) -> None:
    """Before the scan, so that a slip costs no waiting."""
    for path in filter(None, (options.xlsx, options.csv, options.pdf)):
        check_target(plan, path)
        if would_be_scanned(plan, path):
            tell(say("command.inside_scan", path=path))


def write_reports(say: Wording, options: Namespace, store: Store, scan: int) -> bool:
    """Whether all were written. One that fails does not keep the others from being written."""
    complete = True
    for path, write in ((options.xlsx, write_xlsx), (options.csv, write_csv)):
        if path:
            try:
                write(say, store, scan, path)
                tell(say("command.written", path=path))
            except AppError as error:
                tell(say.error(error))
                complete = False
    return (not options.pdf or _write_pdfs(say, options, store, scan)) and complete


def _write_pdfs(say: Wording, options: Namespace, store: Store, scan: int) -> bool:
    from detector_app.reports.pdf_files import write_pdfs

    try:
        written = write_pdfs(say, store, scan, options.pdf, options.pdf_all)
    except AppError as error:
        tell(say.error(error))
        return False
    for path in written.paths:
        tell(say("command.written", path=path))
    for row, problem in written.skipped:
        tell(f"{row.source.id}: {say.error(problem)}")
    if not (written.paths or written.skipped):
        tell(say("command.no_pdfs"))
    return not written.skipped
