from dataclasses import dataclass
from pathlib import Path

import pytest

from detector_app.llm.cache import ReplyCache
from detector_app.llm.client import LlmClient
from detector_app.scans.model import Plan, Row
from detector_app.scans.scanner import Scanner
from detector_app.scans.store import Store
from tests.servers import ScriptedServer


@dataclass(frozen=True)
class Class:
    folder: Path
    store: Store
    scan: int
    rows: list[Row]


@pytest.fixture(scope="session")
def checked(tmp_path_factory, engine, samples):
    """In order: a Korean essay, a short one, an English one, a damaged file. All are model-written."""
    folder = tmp_path_factory.mktemp("우리 반")
    (folder / "10315 홍길동.txt").write_text(f"1학년 3반 15번 홍길동\n\n{samples['ko']}", "utf-8")
    (folder / "10316 김민수.txt").write_text("아직 다 쓰지 못했습니다.", "utf-8")
    (folder / "Jane Doe 0012345.txt").write_text(samples["en"], "utf-8")
    (folder / "broken.docx").write_bytes(b"PK\x03\x04 cut off")
    store = Store()
    scan = store.create(Plan((folder,)))
    scanner = Scanner(store, engine, scan)
    scanner.read()
    with ScriptedServer() as server:
        client = LlmClient(server.endpoint, ReplyCache(tmp_path_factory.mktemp("replies") / "replies.sqlite"))
        rows = list(scanner.check(client))
    return Class(folder, store, scan, rows)
