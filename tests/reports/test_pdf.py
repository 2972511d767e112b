import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import PureWindowsPath

import numpy as np
import pypdfium2
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from PySide6.QtGui import QColor, QImage

from detector_app.cancel import Cancelled, CancelToken
from detector_app.engine.result import Result
from detector_app.errors import AppError
from detector_app.reports.handout import Handout, Paragraph, Role, handout
from detector_app.reports.pdf import render
from detector_app.reports.pdf_files import pdf_name, write_pdf, write_pdfs
from detector_app.reports.summary import student_label
from detector_app.reports.targets import safe_stem
from detector_app.scans.model import Source, Student
from detector_app.signals.base import Signal
from detector_app.text.essay import prepare
from detector_app.verdict.decide import Outcome, Verdict
from detector_app.wording.catalogue import Wording
from detector_app.wording.evidence import Mark
from detector_app.wording.results import signal_words, verdict_words

pytestmark = pytest.mark.usefixtures("qapp")

EN = Wording("en")


def squeezed(text):
    return re.sub(r"[\s\ufffe-]", "", text)


def pages(pdf):
    return [squeezed(page.get_textpage().get_text_bounded()) for page in pypdfium2.PdfDocument(pdf)]


def with_text(checked, text, flagged=()):
    """The evidence of a result for `text`, in which the passages with these indexes are flagged."""
    essay = prepare(text)
    verdict = Verdict(Outcome.LIKELY_AI, flagged=tuple(index in flagged for index in range(len(essay.passages))))
    return replace(checked.store.evidence(checked.rows[0].key), result=Result(essay, verdict))


@pytest.mark.parametrize(("language", "index", "other"), [("ko", 0, "Jane"), ("en", 2, "홍길동")])
def test_the_pdf_has_the_evidence_and_nothing_private(checked, tmp_path, language, index, other):
    say, row = Wording(language), checked.rows[index]
    checked.store.set_note(row.key, "PRIVATE")
    write_pdf(say, checked.store, checked.scan, row.key, tmp_path / "one.pdf")
    text, evidence = "".join(pages(tmp_path / "one.pdf")), checked.store.evidence(row.key)
    result, words = evidence.result, verdict_words(say, evidence.result)
    closest = result.shown(Signal.REFERENCE).closest[0]
    expected = [
        *(row.source.student.name, words.headline, words.meaning, words.error_rate, words.next_step),
        *(say(key) for key in ("report.not_proof", "handout_question.drafts", "tab.rewrite")),
        *(signal_words(say, result, signal).effect for signal in Signal),
        *(evidence.versions.profile, *evidence.versions.models.values(), "scripted-model"),
        closest.answer.of(result.endpoint.generations.reference),
        result.essay.original[:60],
    ]
    assert [part for part in expected if squeezed(part) not in text] == []
    assert [part for part in ("PRIVATE", other, "김민수", checked.folder.name) if squeezed(part) in text] == []


def test_the_marks_are_the_results(checked, samples):
    evidence = with_text(checked, f"Jane Doe\nMs. Park\nEnglish 10\n\n{samples['en']}", flagged=[1])
    (essay,) = (one for one in handout(EN, evidence, "Jane").paragraphs if one.role == Role.ESSAY)
    original = evidence.result.essay.original
    assert "".join(text for text, _ in essay.runs) == original
    assert [text for text, mark in essay.runs if mark == Mark.FLAGGED] == [
        evidence.result.essay.passages[1].span.of(original)
    ]
    assert "Jane Doe" in "".join(text for text, mark in essay.runs if mark == Mark.MUTED)


def test_marks_show_in_black_and_white():
    def grey_levels(mark):
        data = render(Handout("", "", (Paragraph(Role.ESSAY, (("가나다 라마바 " * 4, mark),)),)), CancelToken())
        return pypdfium2.PdfDocument(data)[0].render(4, grayscale=True).to_numpy()[:1000].copy()

    plain, flagged, left_out = map(grey_levels, (Mark.PLAIN, Mark.FLAGGED, Mark.MUTED))
    assert np.sum(flagged < 128, axis=1).max() > 1.3 * np.sum(plain < 128, axis=1).max()
    assert plain.min() < 20 < 100 < left_out.min() < 160


def test_a_long_essay_loses_no_line_between_pages(checked):
    lines = [f"우리는 {number}번째 날에도 운동장에 나가 오래 달렸고 저녁에는 일기를 썼다." for number in range(400)]
    found = pages(render(handout(EN, with_text(checked, " ".join(lines), range(0, 99, 2)), "A"), CancelToken()))
    footer = squeezed(EN("handout.footer"))
    assert len(found) > 5
    text = "".join(page.removesuffix(f"{footer}{number}/{len(found)}") for number, page in enumerate(found, 1))
    assert text.endswith(squeezed("".join(lines)))


@given(st.lists(st.tuples(st.sampled_from(Role), st.integers(1, 150)), min_size=1, max_size=40))
def test_every_paragraph_is_printed_once_wherever_the_pages_end(shapes):
    texts = [f"글{number} " * words for number, (_, words) in enumerate(shapes)]
    paragraphs = (Paragraph(role, ((text, Mark.PLAIN),)) for (role, _), text in zip(shapes, texts, strict=True))
    found = pages(render(Handout("", "", tuple(paragraphs)), CancelToken()))
    printed = "".join(page.removesuffix(f"{number}/{len(found)}") for number, page in enumerate(found, 1))
    assert printed == squeezed("".join(texts))


def test_markup_is_printed_as_text_and_fetches_nothing(checked, samples, tmp_path):
    picture = QImage(9, 9, QImage.Format.Format_RGB32)
    picture.fill(QColor("red"))
    picture.save(str(tmp_path / "x.png"))
    markup = f'<h1>big</h1> <img src="{tmp_path}/x.png"> ![x]({tmp_path}/x.png) &amp; <!--'
    evidence = with_text(checked, f"{markup}\x00\ud800\u202e\n\n{samples['en']}")
    data = render(handout(EN, evidence, "<b>Jane</b>"), CancelToken())
    assert b"/Subtype /Image" not in data
    assert squeezed(markup) in "".join(pages(data))
    assert "<b>Jane</b>" in pages(data)[0]


def test_a_folder_gets_the_flagged_essays_from_a_worker_thread_and_loses_no_file(checked, tmp_path):
    flagged = [row for row in checked.rows if row.finding and row.finding.outcome == Outcome.LIKELY_AI]
    taken, steps = tmp_path / pdf_name(flagged[0]), []
    taken.write_text("mine")
    with ThreadPoolExecutor() as pool:
        work = pool.submit(write_pdfs, EN, checked.store, checked.scan, tmp_path, report=lambda *at: steps.append(at))
    paths = work.result().paths
    assert (len(paths), paths[0].name, taken.read_text()) == (len(flagged), f"{taken.stem} (2).pdf", "mine")
    assert steps == [(done, len(flagged)) for done in range(len(flagged) + 1)]
    assert [path.name for path in write_pdfs(EN, checked.store, checked.scan, tmp_path / "all", every=True).paths] == [
        f"{student} - EssayLens.pdf" for student in ("1-3-15 홍길동", "1-3-16 김민수", "0012345 Jane Doe")
    ]


def test_cancelling_keeps_the_finished_files_only(checked, tmp_path, home):
    cancel = CancelToken()
    with pytest.raises(Cancelled):
        write_pdfs(EN, checked.store, checked.scan, tmp_path, True, cancel, lambda done, _: done and cancel.cancel())
    (only,) = (path for path in tmp_path.iterdir() if path != home)
    assert "홍길동" in pages(only)[0]


def test_a_pdf_is_refused_over_an_essay_or_below_a_file(checked):
    essay = checked.folder / "10316 김민수.txt"
    with pytest.raises(AppError, match="report_over_essay"):
        write_pdf(EN, checked.store, checked.scan, checked.rows[1].key, essay)
    with pytest.raises(AppError, match="report_unwritable"):
        write_pdfs(EN, checked.store, checked.scan, essay, every=True)


def test_a_label_leaves_out_folders_which_may_name_others():
    assert student_label(Source("x/Tom and Ann/Jane Doe.txt", (), "", Student("Jane Doe", "", "Tom"))) == "Jane Doe"
    assert student_label(Source("x/Tom and Ann/essay.txt", (), "", Student())) == "essay.txt"


@given(st.text())
@example("../../up")
@example("CON.txt")
@example("a:b?. ")
@example("가" * 300)
def test_any_name_makes_a_file_name_that_windows_takes(name):
    stem = safe_stem(name)
    assert re.fullmatch(r'[^<>:"/\\|?*\x00-\x1f]+', stem)
    assert len(stem.encode()) <= 110
    assert not stem.startswith(".")
    assert not PureWindowsPath(f"{stem}.pdf").is_reserved()
