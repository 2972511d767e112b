"""Any input gives a result or a coded error. Readers are called directly: their process calls any crash `damaged`."""

import zlib
from contextlib import suppress
from functools import cache

from hypothesis import example, given
from hypothesis import strategies as st

from detector_app.documents.readers.compound import read_compound
from detector_app.documents.readers.hangul import read_hwpml
from detector_app.documents.readers.paragraphs import Line, paragraphs
from detector_app.documents.readers.pdf import read_pdf
from detector_app.documents.readers.separated import read_separated
from detector_app.documents.readers.web import read_html
from detector_app.documents.readers.wraps import joined
from detector_app.documents.sheets import Columns, essay_rows
from detector_app.documents.sources import submissions
from detector_app.errors import AppError
from tests.documents import made

CHANGES = st.lists(st.tuples(st.integers(0, 100_000), st.integers(0, 255)), min_size=1, max_size=4)


def strung(*pieces, most=40):
    return st.lists(st.sampled_from(pieces), max_size=most).map("".join)


def mutated(data, changes):
    changed = bytearray(data)
    for place, byte in changes:
        changed[place % len(data)] = byte
    return bytes(changed)


def reads_or_refuses(read, data):
    with suppress(AppError):
        text = read(data).text()
        assert all(line and line == line.strip() for line in text.encode().decode().splitlines())


@cache
def hwp():
    return made.hwp_streams("우리는 학교에 간다. 😀")


@given(CHANGES)
def test_archives(tmp_path_factory, changes):
    path = tmp_path_factory.getbasetemp() / "fuzz.zip"
    path.write_bytes(mutated(made.zipped({"가.txt": "words " * 20, "b.zip": made.zipped({"c.txt": "more"})}), changes))
    codes = [getattr(found.text, "code", "") for found in submissions([path])]
    assert codes
    assert "unreadable" not in codes


@given(CHANGES)
def test_compound_files(changes):
    reads_or_refuses(read_compound, mutated(made.compound(hwp()), changes))


@given(CHANGES)
def test_hwp_records(changes):
    records = mutated(zlib.decompress(hwp()["BodyText/Section0"], wbits=-15), changes)
    reads_or_refuses(read_compound, made.compound(hwp() | {"BodyText/Section0": zlib.compress(records, wbits=-15)}))


@given(
    st.recursive(
        st.sampled_from(
            ["글", " ", "<TAB/>", "<LINEBREAK/>", "<deleteBegin/>", "<fieldEnd/>", "<?x y?>", "<PICTURE/>"]
        ),
        lambda inner: st.builds(
            "<{0}>{1}</{0}>".format,
            st.sampled_from(["BODY", "P", "CHAR", "FOOTNOTE", "fieldBegin"]),
            st.lists(inner).map("".join),
        ),
        max_leaves=12,
    )
)
def test_hangul_markup(body):
    reads_or_refuses(read_hwpml, f"<HWPML>{body}</HWPML>".encode())


@given(
    strung(
        *("<html>", "<html hidden>", "<body hidden>", "</html>", "<head>", "<p>", "</p>", "<pre>", "<blockquote>"),
        *("<del>", "</del>", "<img>", "<!--", "-->", "<?x?>", "<o:p>", "<", "&#1;", "&#xd800;", "\f", "\n", "글", "😀"),
    )
)
@example("<del></del>\f")
@example("<html hidden>")
def test_web_pages(page):
    reads_or_refuses(read_html, page.encode())


@given(
    strung(
        *("(words and more words) Tj ", "(well-) ' ", "(- -) ' ", "(1) Tj ", "( ) Tj ", "(\\002) Tj ", "(\\000) Tj "),
        *("T* ", "/F 0 Tf ", "/F 7 Tf ", "/F 12 Tf ", "0 -650 Td ", "40 0 Td ", "0 1 -1 0 9 9 Tm ", "(\\240) ' "),
    )
)
def test_pdf_pages(operators):
    reads_or_refuses(read_pdf, made.pdf(f"BT /F 12 Tf 14 TL 50 750 Td {operators} ET".encode()))


LINE_TEXTS = strung("word", "끝.", "-", " ", "1)", "•", "\xad", "\ud83d", "\0", most=5).filter(str.strip)
POINTS = st.sampled_from([-5.0, 0.0, 12.0, 50.0, 500.0])


@given(st.lists(st.builds(Line, LINE_TEXTS, *[POINTS] * 5, st.booleans(), st.just(())), max_size=12))
def test_paragraphs_and_wraps_lose_no_line(lines):
    found = [paragraph.lines for paragraph in paragraphs(lines)]
    assert [text for group in found for text in group] == [line.text for line in lines]
    assert [text.count("word") for text in joined(found)] == ["".join(group).count("word") for group in found]


@given(
    strung(*',;\t|"\n\r\0 ', "\n", ",", "name", "essay", "학번", "Last name", "7", "Some prose. " * 10),
    st.none() | st.builds(Columns, st.none() | st.integers(0, 5), st.integers(0, 5)),
)
def test_sheets(text, chosen):
    with suppress(AppError):
        labels = [row.label for row in essay_rows(read_separated(text.encode()), chosen)]
        assert len(set(labels)) == len(labels) > 0


@given(strung("{", "}", "[", '"id":', '"text":', '{"text":"a"', '"\\ud800"', "9" * 5000, "true", ",", "\n", most=12))
def test_json_lines(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "fuzz.jsonl"
    path.write_text(text)
    assert len(list(submissions([path]))) == max(1, len(text.split()))
