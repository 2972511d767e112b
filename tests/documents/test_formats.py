"""The same essay in every format, as LibreOffice writes it."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from difflib import SequenceMatcher
from html import escape
from pathlib import Path
from zipfile import ZipFile

import pytest

from detector_app.documents.sources import read_text
from detector_app.engine.check import Request
from detector_app.text.essay import prepare

FORMATS = ("docx", "doc", "odt", "rtf", "html", "pdf")
TEMPLATE = (Path(__file__).parent / "template.fodt").read_text("utf-8")
TITLES = {"en": "A Later Bell", "ko": "잔반을 줄이자"}
QUOTATION = "Sleep is the golden chain that ties health and our bodies together, " * 3 + "said the poet."
MIXED = "1970년 6월에 제8대 회장은 AI를 쓰지 않았다."
NOTE = """<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation>
<text:note-body><text:p text:style-name="Footnote">A FOOTNOTE</text:p></text:note-body></text:note>"""
FORM = f"""<text:tracked-changes><text:changed-region text:id="c"><text:deletion><office:change-info>
<dc:creator>x</dc:creator><dc:date>2026-01-01T00:00:00</dc:date></office:change-info><text:p>DELETED</text:p>
</text:deletion></text:changed-region></text:tracked-changes>
<text:p>우리는 <text:change text:change-id="c"/>학교{NOTE}에 <office:annotation><text:p>COMMENT</text:p>
</office:annotation>간다.</text:p><text:p text:style-name="Quotations">Quoted words.</text:p>
<table:table><table:table-column table:number-columns-repeated="2"/><table:table-row>
<table:table-cell><text:p>이름</text:p></table:table-cell>
<table:table-cell><text:p>둘째 칸.</text:p><text:p>Its second paragraph.</text:p></table:table-cell>
</table:table-row></table:table><text:p><draw:frame text:anchor-type="paragraph" svg:width="5cm">
<draw:text-box fo:min-height="1cm"><text:p>In a box.</text:p></draw:text-box></draw:frame></text:p>"""


def paragraph(text, style="Body"):
    return f'<text:p text:style-name="{style}">{escape(text)}</text:p>'


@pytest.fixture(scope="module")
def essays(samples):
    return {language: [TITLES[language], *filter(None, samples[language].splitlines())] for language in TITLES}


@pytest.fixture(scope="module")
def converted(tmp_path_factory, essays):
    if not shutil.which("soffice"):
        pytest.skip("needs LibreOffice Writer")
    folder = tmp_path_factory.mktemp("converted")
    bodies = {language: "".join(map(paragraph, lines)) for language, lines in essays.items()}
    first, *others = (paragraph(line, "Double") for line in essays["en"][1:])
    bodies["paper"] = first.replace("safety.", f"safety.{NOTE}") + paragraph(QUOTATION, "Quotations") + "".join(others)
    bodies |= {"form": FORM, "mixed": paragraph(MIXED)}
    for name, body in bodies.items():
        (folder / f"{name}.fodt").write_text(TEMPLATE.replace("<!-- body -->", body), "utf-8")
    for suffix in FORMATS:
        command = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless", "--convert-to"]
        subprocess.run([*command, suffix, "--outdir", folder, *folder.glob("*.fodt")], check=True, capture_output=True)
    return folder


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("language", TITLES)
def test_the_same_passages_and_verdict(converted, essays, engine, language, suffix):
    typed, read = "".join(f"{line}\n" for line in essays[language]), read_text(converted / f"{language}.{suffix}")
    expected, found = ([passage.text for passage in prepare(text).passages] for text in (typed, read))
    if (language, suffix) == ("ko", "pdf"):
        assert read.replace(" ", "") == typed.replace(" ", "")
        assert SequenceMatcher(None, "".join(expected), "".join(found), autojunk=False).ratio() > 0.995
    else:
        assert (read, found) == (typed, expected)
    assert engine.check(Request(read)).verdict.outcome == engine.check(Request(typed)).verdict.outcome == "likely_ai"


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_double_spaced_paper_keeps_its_quotation_and_loses_its_footnote(converted, essays, suffix):
    _, first, *others = essays["en"]
    assert read_text(converted / f"paper.{suffix}").splitlines() == [first, f"> {QUOTATION}", *others]


@pytest.mark.parametrize("suffix", ["docx", "doc", "odt", "rtf"])
def test_cells_and_boxes_are_read_but_not_notes_comments_or_deletions(converted, suffix):
    lines = ["우리는 학교에 간다.", "> Quoted words.", "이름", "둘째 칸.", "Its second paragraph.", "In a box."]
    assert read_text(converted / f"form.{suffix}").splitlines() == lines


def test_the_gap_between_scripts_in_a_pdf_is_no_space(converted):
    assert MIXED in read_text(converted / "mixed.pdf").splitlines()


def test_threads_get_their_own_answers(converted, essays):
    languages = [*TITLES] * 4
    with ThreadPoolExecutor(4) as pool:
        texts = pool.map(read_text, [converted / f"{language}.docx" for language in languages])
    assert [text.splitlines() for text in texts] == [essays[language] for language in languages]


def test_html_breaks_at_blocks_only(tmp_path):
    page = "<h1>제목</h1><script>x()</script><b>학교</b>에\n<del>안 </del>간다 &lt;i&gt;<br>둘<pre>a\nb</pre>끝"
    (tmp_path / "a_text.html").write_text(page, "cp949")
    assert read_text(tmp_path / "a_text.html") == "제목\n학교에 간다 <i>\n둘\na\nb\n끝\n"


@pytest.mark.parametrize(("text", "encoding"), [("우리는 학교에 간다.", "cp949"), ("Déjà vu, créée à Noël.", "cp1252")])
def test_rtf_that_declares_western_text(tmp_path, text, encoding):
    escaped = "".join(chr(byte) if byte < 128 else f"\\'{byte:x}" for byte in text.encode(encoding))
    head = r"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0\fcharset0 Arial;}}\f0 "
    (tmp_path / "a.rtf").write_text(head + escaped + r"{\strike  Struck.}{\deleted Gone.}\par}")
    assert read_text(tmp_path / "a.rtf") == f"{text} Struck.\n"


def test_a_hwp_that_is_xml(tmp_path):
    body = (
        "<P><TEXT><CHAR>학교</CHAR><FOOTNOTE><P><TEXT><CHAR>주</CHAR></TEXT></P></FOOTNOTE><CHAR>에</CHAR></TEXT></P>"
    )
    (tmp_path / "a.hwp").write_text(f'<?xml version="1.0"?><HWPML><BODY>{body}</BODY></HWPML>', "utf-8")
    assert read_text(tmp_path / "a.hwp") == "학교에\n"


def test_hwpx_without_a_manifest_in_the_order_of_its_sections(tmp_path):
    with ZipFile(tmp_path / "a.hwpx", "w") as package:
        package.writestr("Contents/header.xml", '<head><style id="2" name="인용문"/></head>')
        for number in (10, 0, 2):
            section = f'<sec><p styleIDRef="{number}"><run><t>구역<tab/>{number}</t></run></p></sec>'
            package.writestr(f"Contents/section{number}.xml", section)
    assert read_text(tmp_path / "a.hwpx") == "구역 0\n> 구역 2\n구역 10\n"
