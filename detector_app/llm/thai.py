"""How Thai pupils write their names and numbers. Model-written lists, not census data."""

from collections.abc import Iterator

import regex

from detector_app.llm.conventions import BEFORE_A_VALUE, CODE, COLON, FILLER, NUMBER_START, Conventions, Place, any_of

_LETTER = "[ก-ฮะ-ฺเ-ๅ็-๎]"
_START, _END = rf"(?<!{_LETTER})", rf"(?!{_LETTER})"
_SHORT_TITLE = r"(?:ด\. ?[ชญ]\.?|ด[ชญ]\.|น\. ?ส\.|นส\.)"
# What makes an ordinary word of a title: นายกรัฐมนตรี, นางฟ้า, เด็กชายคนหนึ่ง.
_NO_NAME = any_of(rf"""
    ก(?:รัฐ|ฯ|สมาคม|เทศ|องค์|สภา|อบ|เหล่า|เมือง|{_END}) จ้าง ทุน หน้า อำเภอ ทหาร ตำรวจ ทะเบียน พราน ด่าน สถานี ท่าน
    ฟ้า เอก{_END} พยาบาล งาม แบบ เงือก สงกรานต์ ไทย ใน คน ตัว ผู้ น้อย เหล่า ทั้ง วัย สาธารณสุข
""")
TITLE = rf"(?:{_SHORT_TITLE}|(?>นางสาว|นายแพทย์|นาย|นาง|เด็กชาย|เด็กหญิง)(?!{_NO_NAME}))"
_NEXT_LABEL = any_of(r"""
    ชั้น เลขที่ เลขประจำตัว รหัส ห้อง โรงเรียน นามสกุล ชื่อ อายุ วิชา วันที่ เบอร์ โทร นักเรียน นักศึกษา ระดับ คณะ สาขา
    [มป]\._?\d
""")
# Thai has no spaces, so a name in a sentence ends where one of these begins.
_NEXT_WORD = any_of("""
    ครับ ค่ะ คะ นะครับ นะคะ จ้า เป็น และ ที่ ซึ่ง ได้ จะ เรียน กำลัง อยู่ กล่าว ชอบ เกิด ปัจจุบัน ตอนนี้ วันนี้ จาก ของ กับ
    ว่า ไม่ ให้ แต่ หรือ เพราะ เมื่อ เพื่อ โดย ผม ดิฉัน ฉัน หนู ข้าพเจ้า ขอ มีความ มีชื่อ นี้ นั้น เคย ก็ แล้ว ไป ยัง
""")
_STOP = rf"(?:{_NEXT_LABEL}|{_NEXT_WORD})"
_BETWEEN = r"(?:[ \t]?นามสกุล[ \t:.]{0,30}|[ \t](?:ณ )?)"


def _name_until(stop: str) -> str:
    word = rf"(?=[ก-ฮเ-ไ])(?:(?!{stop}){_LETTER}){{2,20}}(?={stop}|{_END})"
    return rf"(?P<name>{word}(?:{_BETWEEN}{word})?)"


_IN_A_FORM, _IN_A_SENTENCE = _name_until(_NEXT_LABEL), _name_until(_STOP)
_TITLED = rf"(?:{TITLE} ?)?+"
_I = any_of("กระผม ผม ดิฉัน ฉัน หนู ข้าพเจ้า เรา")
_FULL_LABEL = r"ชื่อ ?(?:[-–/]|และ)? ?(?:นาม)?สกุล"
_ROLE = any_of("""
    ชื่อ(?:นักเรียน|นักศึกษา|ผู้เขียน|เล่น|จริง)? (?:นาม)?สกุล ผู้(?:เขียน|จัดทำ|แต่ง|ส่ง) (?:จัดทำ|เขียน|เรียงความ)?โดย ลงชื่อ
    ครูผู้สอน ครูที่ปรึกษา
""")
_CLASS = r"(?:[มป]\. ?|(?:มัธยม|ประถม)ศึกษาปีที่ ?)"
_NUMBER_LABEL = any_of("""
    เลขที่(?:สอบ|นั่งสอบ)? (?:รหัส|เลข)(?:ประจำตัว)?(?:นักเรียน|นักศึกษา|นิสิต|ประชาชน) (?:รหัส|เลข)ประจำตัว(?:สอบ)?
    บัตร(?:ประจำตัว)?ประชาชน
""")
# Titles and sign-offs have these words, and names do not.
_TITLE_WORD = any_of("""
    การ ความ เรื่อง คำนำ สรุป บทนำ เนื้อหา ประเทศ ครอบครัว วันแม่ วันพ่อ ภาษา สวัสดี ปัญหา สังคม ชีวิต อนาคต ข่าว
    สิ่งแวดล้อม เทคโนโลยี ประโยชน์ รัฐ กระทรวง สำนัก กรม ประชุม อ้างอิง
""")
_BARE = rf"(?:(?!{_STOP}|{_TITLE_WORD}){_LETTER})"

_SYLLABLES: Place = ("(?<![เ-ไ])", "(?![ะ-ฺ็-๎])")
_CALLED = rf"(?<={TITLE} ?|ชื่อ(?:เล่น|จริง)?(?:ว่า|คือ)? ?|สกุล ?|น้อง|พี่|คุณ|เรียก{_I}?ว่า ?)"
_PREDICATE = any_of("ชอบ คิด รู้สึก อยาก เชื่อ เรียน รัก ขอ เอง")
_WHERE_CALLED: Place = (
    rf"{_CALLED}|{_START}(?={_LETTER}{{2,20}}?{_PREDICATE})",
    rf"(?={_STOP}|{_PREDICATE}|{_END})",
)
_ALONE: Place = (rf"{_WHERE_CALLED[0]}|{_START}(?={_LETTER}{{2,20}}{_END})", _WHERE_CALLED[1])
_SHORTEST_UNMISTAKABLE = (4, 8)
"""Below these lengths a given name (ฝน, พร) and a surname (ใจดี) are often ordinary words or parts of them."""


def _mentions(name: str) -> Iterator[tuple[str, Place]]:
    words = regex.findall(rf"{_LETTER}{{2,}}", regex.sub(rf"^{TITLE}|นามสกุล", " ", name))
    if len(words) > 1:
        yield from ((joint.join(words), _SYLLABLES) for joint in (" ", ""))
    for index, word in enumerate(words):
        yield word, _SYLLABLES if len(word) >= _SHORTEST_UNMISTAKABLE[index > 0] else _ALONE


THAI = Conventions(
    prose=rf"{_LETTER}{{4,10}}",
    labelled=(
        rf"{_FULL_LABEL}(?:{COLON}|{FILLER}){_TITLED}{_IN_A_FORM}",
        rf"{_START}{_ROLE}{COLON}{_TITLED}{_IN_A_FORM}",
        rf"(?:{_I}(?:มี)?ชื่อ(?:จริง|เล่น)?|ชื่อ(?:จริง|เล่น)?ของ{_I}|{_START}ชื่อ(?:เล่น|จริง))(?!เสียง|ดัง)"
        rf"(?: ?(?:ว่า|คือ|ชื่อ))?+ ?{_TITLED}{_IN_A_SENTENCE}",
        rf"(?:{_SHORT_TITLE}|(?:{_START}|(?<={_I}|{_ROLE}|คือ)){TITLE})[ \t]?{_IN_A_SENTENCE}",
        rf"(?m)^(?:ชื่อ[ \t]?)?+{_TITLED}(?!{_I}|{_ROLE}){_IN_A_SENTENCE}"
        rf"(?<=[ \t]{_LETTER}{{2,20}})\s(?:ชั้น|เลขที่|{_CLASS}\d)",
    ),
    name_lines=(
        rf"(?:.{{0,60}} )?{TITLE} ?{_IN_A_FORM}(?: ?{_NEXT_LABEL}.{{0,80}})?",
        rf"(?:{_ROLE} |ชื่อ(?!เรื่อง|เสียง)){_TITLED}{_IN_A_FORM}(?: ?{_NEXT_LABEL}.{{0,80}})?",
        rf"(?:.{{0,30}}\d\.? )?(?!{TITLE}|{_ROLE})"
        rf"(?P<name>{_BARE}{{2,12}} {_BARE}{{3,18}})(?: \d{{1,13}}| {_NEXT_LABEL}.{{0,80}})?",
    ),
    ordinary=r"^(?:เรื่อง|การ(?!ุณ|ัน)|ความ)",
    numbers=(
        rf"{_NUMBER_LABEL}(?:ของ{_I})?(?: ?คือ)?{BEFORE_A_VALUE}\K(?:\d(?:[ -]?\d){{12}}(?!\d)|{CODE})",
        rf"(?:{_CLASS}|ชั้น{BEFORE_A_VALUE})\K\d ?(?:/|ห้อง) ?\d{{1,2}}(?!\d)",
        rf"{NUMBER_START}\d[ -]?\d{{4}}[ -]?\d{{5}}[ -]?\d\d[ -]?\d(?!\d)",
    ),
    phones=(rf"{NUMBER_START}(?:\(?\+66\)?[ -]?0?|[0๐][ -]?)(?:[689๖๘๙][ -]?\d|[2-7๒-๗])(?:[ -]?\d){{7}}(?!\d)",),
    mentions=_mentions,
)
