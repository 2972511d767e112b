"""What students and teachers type is shown as typed, and marked in the right places."""

import csv
import io
import re
import unicodedata
import zipfile

from PySide6.QtGui import Qt, QTextCursor, QTextDocumentFragment
from PySide6.QtWidgets import QAbstractItemView, QLabel, QMessageBox, QPlainTextEdit, QWidget

from tests.gui.classes.driving import export, on_show, told


def rendered(text):
    return QTextDocumentFragment.fromHtml(text).toPlainText() if Qt.mightBeRichText(text) else text


def on_screen(dialog):
    """Every text as it is rendered, by kind of place."""
    dialog.grab()
    for widget in dialog.findChildren(QWidget):
        yield "tooltip", rendered(widget.toolTip())
        if isinstance(widget, QLabel):
            yield "label", widget.text() if widget.textFormat() == Qt.TextFormat.PlainText else rendered(widget.text())
        elif isinstance(widget, QPlainTextEdit):
            yield "text", widget.toPlainText()
        elif isinstance(widget, QAbstractItemView):
            model = widget.model()
            for place in range(model.rowCount()):
                for cell in (model.index(place, column) for column in range(5)):
                    yield "cell", cell.data() or ""
                    yield "tooltip", rendered(cell.data(Qt.ItemDataRole.ToolTipRole) or "")


def short(essays):
    """Five files must share a text, and have some of their own."""
    return [essay[:180] for essay in essays[1:4]]


def sheet_of(lines):
    text = io.StringIO()
    csv.writer(text).writerows(lines)
    return text.getvalue().encode()


def test_markup_stays_text_and_fetches_nothing(qtbot, open_window, drop, settle, scripted_server, essays, tmp_path):
    """Wherever the markup were obeyed, `Zq` would stand without its tag."""
    bold = "<b>Zq"
    markup = f'{bold} <img src="{scripted_server.origin}/a.png"> ![a]({scripted_server.origin}/b.png)'
    shared = f"Everybody has copied {markup} from the board into their work today."
    texts = [f"{shared}\n\n{body}" for body in (*[f"I saw {markup} once. {essays[0]}"] * 2, *short(essays))]
    sheet, archive = tmp_path / "&lt;answers.csv", tmp_path / "late.zip"
    sheet.write_bytes(sheet_of([("Name", f"Essay {markup}"), *((f"{markup} {n}", t) for n, t in enumerate(texts))]))
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr(f"{bold}.docx", b"PK\x03\x04 cut off")
    dialog = open_window().open_class([sheet, archive])
    page, seen = dialog.page, set()

    def look():
        seen.update(on_screen(settle(dialog)))

    dialog.form.assignment.setPlainText(markup)
    look()
    assert bold in dialog.form.columns.essay.currentText()
    dialog.form.start_button.click()
    for row in settle(dialog).page.table.rows[::-1]:
        page.roster.choose(row.key)
        page.review.note.setPlainText(markup)
        look()
    page.evidence.results.scatter.passage_chosen.emit(0)
    for tab in (page.evidence, page.shared, page.pairs, page.chart):
        page.tabs.setCurrentWidget(tab)
        look()
    points = page.chart.series[page.table.rows[0].finding.outcome]
    points.sigHovered.emit(points, points.points(), None)
    seen.add(("chart", rendered(points.toolTip())))
    export(dialog, "every", tmp_path / "reports")
    assert "reports" in told(qtbot, dialog)
    page.bar.back.click()
    settle(dialog).history.delete_button.click()
    look()
    assert any(kind == "label" and text.startswith("Delete the scan of “&lt;answers") for kind, text in seen)
    on_show(dialog, QMessageBox).reject()

    assert {kind for kind, text in seen if bold in text} == {"label", "text", "cell", "tooltip", "chart"}
    assert [text for _, text in seen if text.count("Zq") != text.count(bold) or "<answers" in text] == []
    assert not scripted_server.requests


def underlined(view):
    cursor, found = QTextCursor(view.document()), ""
    while cursor.movePosition(QTextCursor.MoveOperation.NextCharacter, QTextCursor.MoveMode.KeepAnchor):
        found += cursor.selectedText() if cursor.charFormat().fontUnderline() else ""
        cursor.clearSelection()
    return "".join(found.split())


def test_emoji_and_decomposed_hangul_shift_no_highlight(open_window, begin, settle, essays, tmp_path):
    hangul = unicodedata.normalize("NFD", "한글 학교")
    shared = f"Write about 👩‍👩‍👧 {hangul} and hand in your work by Friday at noon."
    own = [f"My own 😀😀🇰🇷 {hangul} opening is not in the other essay.", f"Here 𝒜 {hangul} 🎉 is quite another start."]
    (folder := tmp_path / "class").mkdir()
    for number, body in enumerate([*(f"{start} {essays[0]}" for start in own), *short(essays)]):
        (folder / f"{number}.txt").write_text(f"{shared}\n\n{body}", "utf-8")
    dialog = settle(begin(open_window(), folder))
    page = dialog.page
    assert re.fullmatch(
        "Write about 👩.* 한글 학교 and hand in your work by Friday at noon.", page.shared.text.toPlainText()
    )
    page.tabs.setCurrentWidget(page.pairs)
    for side, start in zip(settle(dialog).page.pairs.sides, own, strict=True):
        assert side.text.toPlainText().startswith(f"{shared}\n\n{start}")
        marked, copied = underlined(side.text), "".join(essays[0].split())
        assert (marked[:100], marked[-20:]) == (copied[:100], copied[-20:])
