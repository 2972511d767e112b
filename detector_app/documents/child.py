"""The reader process: takes a kind and bytes on standard input, and answers with the content or the fault."""

import faulthandler
import os
import pickle
from importlib import import_module

from detector_app.documents.content import Content
from detector_app.documents.kinds import Kind
from detector_app.documents.limits import MAX_READER_SECONDS
from detector_app.documents.tables import Table
from detector_app.errors import AppError

_READERS = {
    Kind.HTML: ("web", "read_html"),
    Kind.HWPML: ("hangul", "read_hwpml"),
    Kind.HWPX: ("hangul", "read_hwpx"),
    Kind.COMPOUND: ("compound", "read_compound"),
    Kind.DOCX: ("office", "read_docx"),
    Kind.ODT: ("office", "read_odt"),
    Kind.RTF: ("office", "read_rtf"),
    Kind.PDF: ("pdf", "read_pdf"),
    Kind.CSV: ("separated", "read_separated"),
    Kind.XLSX: ("workbook", "read_xlsx"),
}
"""By name, so that no file waits for another format's library."""


def _answer(kind: Kind, data: bytes) -> str | list[Table] | AppError:
    module, function = _READERS[kind]
    read = getattr(import_module(f"detector_app.documents.readers.{module}"), function)
    try:
        found: Content | list[Table] = read(data)
        return found.text() if isinstance(found, Content) else found
    except AppError as error:
        return error
    except MemoryError:
        return AppError("too_large")
    except Exception:  # Each library has its own ways to fail on a broken file.
        return AppError("damaged")


def serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get among the replies.
    requests = os.fdopen(0, "rb")
    while requests.peek(1):
        # Ends a hung reader even if the application was killed meanwhile.
        faulthandler.dump_traceback_later(2 * MAX_READER_SECONDS, exit=True)
        pickle.dump(_answer(*pickle.load(requests)), replies)
        replies.flush()
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    serve()
