import shutil
import threading
import unicodedata
from dataclasses import replace

import numpy as np
import pytest

from detector_app.cancel import Cancelled, CancelToken
from detector_app.engine.check import Engine, Request
from detector_app.errors import AppError
from detector_app.models.installed import ModelFolder
from detector_app.scans.drops import with_drops
from detector_app.scans.model import Plan
from detector_app.scans.pace import Control
from detector_app.scans.scanner import Scanner
from detector_app.scans.store import Store
from detector_app.scans.summary import summarise
from tests.servers import competent, failure

SHORT = "I went to the park with my brother, and it was fun."


def notes(group):
    return {row.source.student.name: row.note for row in group.rows}


def assert_same(opened, checked):
    assert replace(opened, essay=None) == replace(checked, essay=None)
    assert replace(opened.essay, normalised=None) == replace(checked.essay, normalised=None)
    for part in ("text", "starts", "ends"):
        assert np.array_equal(getattr(opened.essay.normalised, part), getattr(checked.essay.normalised, part))


def test_rows_and_summary(group, samples):
    group.hand_in({"10315 홍길동.txt": samples["ko"], "Jane Doe.txt": SHORT, "empty.txt": ""})
    assert group.run() == 2
    judged, short, empty = group.rows
    result = group.store.evidence(judged.key).result
    assert (judged.finding.outcome, judged.finding.score) == ("likely_ai", result.verdict.score)
    assert judged.finding.flagged_share > 0.5
    assert (short.finding.reason, short.finding.point, empty.error.code) == ("too_short", None, "no_text")

    summary = summarise(group.rows)
    assert summary.counts == {"likely_ai": 1, "unclear": 0, "no_signs": 0, "not_assessed": 1}
    assert (summary.failed, summary.waiting) == (1, 0)
    assert judged.finding.error_rate.per_hundred / 100 <= summary.by_chance < 0.02
    assert summarise([judged] * 30).by_chance == pytest.approx(30 * summary.by_chance)


def test_a_result_opens_as_it_was_judged_until_a_rescan(group, samples, client, scripted_server, recalibrated):
    text = "😀 **제목**\r\n\r\n" + unicodedata.normalize("NFD", samples["ko"])
    group.hand_in({"a.txt": text})
    group.run(client)
    (row,) = group.rows
    evidence = Store.on_disk().evidence(row.key)
    checked = group.engine.check(Request(evidence.result.essay.original, client=client, details=True))
    assert checked.endpoint.generations.reference
    assert_same(evidence.result, replace(checked, drops=None))
    assert with_drops(evidence.result, group.engine.models, CancelToken()).drops == checked.drops
    assert evidence.versions.models.keys() == {"XLM-R", "MPNet (multilingual)"}
    assert group.run() == group.run(client) == 0

    shutil.rmtree(group.folder)
    group.engine = recalibrated
    assert_same(group.store.evidence(row.key).result, evidence.result)
    assert group.run() == 1
    assert (row.finding.outcome, group.rows[0].finding.outcome) == ("likely_ai", "unclear")
    assert group.store.evidence(row.key).versions.profile != evidence.versions.profile


def test_a_class_shares_one_reference_and_no_name_is_sent(group, samples, client, scripted_server):
    group.hand_in(
        {
            "10315 홍길동.txt": f"{samples['ko']} 어제는 민수가 길동이에게 10315라고 적힌 공책을 주었다.",
            "10316 김민수.txt": f"{samples['ko']} 나는 그날 홍길동과 함께 오래 이야기를 나누었다.",
            "short.txt": SHORT,
        }
    )
    group.store.change(group.key, Plan((group.folder,), "급식에 대해 쓰시오."))
    scanner = group.scanner()
    scanner.read()
    preview = scanner.preview(scripted_server.endpoint)
    assert len(preview.outgoing) == 2 and not scripted_server.requests
    list(scanner.check(client))
    sent = [request.text for request in scripted_server.requests]
    assert [request.task for request in scripted_server.requests].count("reference") == 1
    assert {passage for one in preview.outgoing.values() for passage in one.passages} <= set(sent)
    assert preview.requests / 2 < len(sent) <= preview.requests
    assert not [word for word in ("길동", "민수", "10315") if word in " ".join(sent)]
    assert scanner.preview(scripted_server.endpoint).requests == 0


def test_an_endpoint_that_keeps_failing_is_given_up_and_asked_again_next_time(group, samples, client, scripted_server):
    group.hand_in({f"{number}.txt": samples["en"] for number in range(4)})
    scripted_server.handler = lambda request: failure(401)
    scanner = group.scanner()
    scanner.read()
    asked = [len(scripted_server.requests) for _ in scanner.check(client)]
    assert asked[2] == asked[3]
    assert_same(*(group.store.evidence(row.key).result for row in group.rows[2:]))
    assert {(row.finding.outcome, row.finding.endpoint_error) for row in group.rows} == {("likely_ai", "endpoint_key")}
    scripted_server.handler = competent
    assert len(scanner.preview(scripted_server.endpoint).outgoing) == 4


def test_shared_text_is_left_out_and_can_be_put_back(group, essays):
    sheet = "Write about an experience that changed the way you see your community."
    group.hand_in({f"{n}.txt": f"{sheet} {essay[:220]}" for n, essay in enumerate(essays["en"][:5])})
    assert group.run() == 5
    assert sheet not in group.store.essay(group.rows[0].key).normalised.text
    group.store.change(group.key, Plan((group.folder,), keep_shared=True))
    assert group.run() == 5
    assert sheet in group.store.essay(group.rows[0].key).normalised.text
    assert group.store.scan(group.key).shared == (sheet,)


def test_a_rescan_checks_what_changed_and_loses_nothing(group):
    names = ["김민수", "박지훈", "이서연", "홍길동"]
    group.hand_in({f"{name}.txt": f"{SHORT} {name}" for name in names})
    assert (group.run(), group.run()) == (4, 0)
    for row in group.rows:
        group.store.set_note(row.key, f"'; {row.source.student.name}")
        group.store.set_reviewed(row.key, True)
    group.hand_in({"김민수.txt": "Changed.", "강하준.txt": "New."})
    (group.folder / "박지훈.txt").unlink()
    (group.folder / "홍길동.txt").rename(group.folder / "10315 홍길동.txt")
    assert group.run() == 2
    assert notes(group) == {"강하준": ""} | {name: f"'; {name}" for name in names}
    assert [row.source.student.name for row in group.rows if row.vanished] == ["박지훈"]
    assert sum(row.reviewed for row in group.rows) == 4

    before = group.rows
    away = group.folder.rename(group.folder.with_name("away"))
    assert group.run() == 0
    assert group.rows == [replace(row, vanished=True) for row in before]
    away.rename(group.folder)
    assert (group.run(), group.rows) == (0, before)
    group.store.change(group.key, Plan((group.folder,), "Another assignment."))
    assert group.run() == 5


def test_a_folder_that_was_empty_at_first_leaves_no_row(group):
    group.run()
    assert [row.error.code for row in group.rows] == ["empty_folder"]
    group.hand_in({"a.txt": SHORT})
    group.run()
    assert [row.error for row in group.rows] == [None]


def test_notes_stay_with_their_students_when_a_sheet_is_sorted_and_edited(group):
    def sheet(*rows):
        group.hand_in({"a.csv": "Name,Essay\n" + "".join(f'{name},"{SHORT * 6} {end}"\n' for name, end in rows)})
        return group.run()

    sheet(("Jane Doe", "A"), ("John Smith", "A"))
    group.store.set_note(group.rows[0].key, "Talked to Jane")
    assert sheet(("Amy Lee", "A"), ("John Smith", "A"), ("Jane Doe", "B")) == 2
    assert notes(group) == {"Amy Lee": "", "John Smith": "", "Jane Doe": "Talked to Jane"}


def test_a_cancelled_scan_resumes_in_another_copy_of_the_app(group):
    group.hand_in({f"{n}.txt": f"{SHORT} {n}" for n in range(4)})
    control = Control()
    group.scanner(control).read()
    rows = group.scanner(control).check()
    next(rows)
    control.cancel.cancel()
    with pytest.raises(Cancelled):
        next(rows)
    group.store = Store.on_disk()
    assert [(scan.total, scan.due) for scan in group.store.scans()] == [(4, 3)]
    assert group.run() == 3


def test_a_pause_holds_the_scan_and_the_time_left_runs_out(group):
    group.hand_in({f"{n}.txt": f"{SHORT} {n}" for n in range(3)})
    group.scanner().read()
    steps, started = [], threading.Event()
    control = Control(report=lambda step: (steps.append(step), started.set()))
    control.pause.pause()
    worker = threading.Thread(target=lambda: list(group.scanner(control).check()))
    worker.start()
    assert started.wait(60)
    assert summarise(group.rows).waiting == 3
    control.pause.resume()
    worker.join()
    assert [(step.done, step.total) for step in steps] == [(done, 3) for done in range(4)]
    assert steps[2].seconds_left > 0 == steps[3].seconds_left


def test_an_unexpected_failure_is_one_row_and_is_tried_again(group, monkeypatch, caplog):
    group.hand_in({"a.txt": "Secret words.", "b.txt": SHORT})
    check = Engine.check
    with monkeypatch.context() as patch:
        patch.setattr(Engine, "check", lambda self, r, c: check(self, r, c) if r.text == SHORT else int(r.text))
        group.scanner().read()
        assert [row.error and row.error.code for row in group.scanner().check()] == ["check_failed", None]
    assert "ValueError" in caplog.text and "Secret" not in caplog.text
    assert group.run() == 1


def test_missing_models_stop_the_scan_and_keep_its_results(group, samples, tmp_path):
    group.hand_in({"a.txt": samples["en"]})
    group.run()
    group.engine = Engine(ModelFolder(tmp_path / "none"))
    with pytest.raises(AppError, match="models_missing"):
        group.run()
    assert (group.rows[0].due, group.rows[0].finding.outcome) == (True, "likely_ai")


def test_a_scan_in_memory_writes_nothing(engine, tmp_path, home):
    (tmp_path / "a.jsonl").write_text(
        '{"id": 7, "text": "This is the half of it: \\ud83d"}\n{"id": "7b", "text": "It is."}'
    )
    store = Store()
    scanner = Scanner(store, engine, store.create(Plan((tmp_path / "a.jsonl",))))
    scanner.read()
    assert [(row.source.id, row.finding.reason) for row in scanner.check()] == [(7, "too_short"), ("7b", "too_short")]
    assert not home.exists()


def test_files_named_after_their_students(group):
    group.hand_in({"Richard Roe.txt": SHORT, "Nguyễn Văn An.txt": f"{SHORT} Yes.", "My Brother.txt": f"{SHORT} No."})
    group.run()
    assert {row.source.student.name for row in group.rows} == {"Richard Roe", "Nguyễn Văn An", ""}
