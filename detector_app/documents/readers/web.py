"""HTML, as learning platforms and word processors write it."""

import re

from lxml import etree, html

from detector_app.documents.content import Content
from detector_app.documents.plain import decode

_BLOCK = re.compile(r"p|div|h[1-6]|li|[uod]l|d[dt]|t[rdh]|table|caption|blockquote|pre|section|article|body|br|hr")
_NOT_THE_ESSAY = " | ".join(
    (
        "//head | //script | //style | //template | //nav | //header | //footer | //del | //*[@hidden]",
        # Running heads, footnotes and comments, with their anchors: LibreOffice's, Word's and Google Docs'.
        "//div[@title='header' or @title='footer' or starts-with(@id, 'sdfootnote') or starts-with(@id, 'sdendnote')]",
        "//a[@class='sdfootnoteanc' or @class='sdendnoteanc']",
        "//div[contains(@style, 'mso-element:') and contains(@style, '-list')]",
        "//a[starts-with(@href, '#_ftn') or starts-with(@href, '#_edn') or starts-with(@href, '#_msocom')]",
        "//div[p/a[starts-with(@href, '#ftnt_ref') or starts-with(@href, '#cmnt_ref')]]",
        "//a[starts-with(@href, '#ftnt') or starts-with(@href, '#cmnt')]",
    )
)


def read_html(data: bytes) -> Content:
    content = Content()
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(decode(data).encode(), parser)
    if root is None:
        return content
    for element in root.xpath(_NOT_THE_ESSAY):
        element.tag = "script"  # `drop_tree` fails if a control character follows.
    etree.strip_elements(root, "script", with_tail=False)
    pieces: list[str] = []
    inside = {"blockquote": 0, "pre": 0}
    for event, element in etree.iterwalk(root, ("start", "end")):
        if _BLOCK.fullmatch(element.tag) or element is root:
            content.add("".join(pieces), inside["blockquote"] > 0)
            pieces.clear()
        if element.tag in inside:
            inside[element.tag] += 1 if event == "start" else -1
        content.pictures += event == "start" and element.tag == "img"
        text = (element.text if event == "start" else element.tail) or ""
        pieces.append(text if inside["pre"] else text.replace("\n", " "))
    return content
