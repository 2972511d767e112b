"""How Vietnamese pupils write their names and numbers. Model-written lists, not census data."""

import unicodedata
from collections.abc import Iterator

import regex

from detector_app.llm.conventions import (
    BEFORE_A_VALUE,
    CAPITALISED,
    CODE,
    COLON,
    NUMBER_START,
    Conventions,
    Place,
    any_of,
)

LETTER = "[ăđơưĩũẠ-ỹ]"
SURNAME = any_of("""
    Nguyễn Trần Lê Phạm Hoàng Huỳnh Phan Vũ Võ Đặng Bùi Đỗ Hồ Ngô Dương Lý Đinh Đoàn Trịnh Trương Đào Mai Lâm Cao Hà
    Lương Lưu Tạ Phùng Tô Vương Chu Châu Thái Quách Tăng Kiều Triệu Tống Đàm La Lại Nghiêm Doãn Mạc Văn Thạch Nông
    Tôn Lò Vi Hứa Diệp Lã Khổng Ninh Giàng Vàng Trầm Khúc Thân Nguyen Tran Le Pham Hoang Huynh Vu Vo Dang Bui Do Ho
    Ngo Duong Ly Dinh Doan Trinh Truong Dao Lam Ha Luong Luu Ta Phung Vuong Chau Quach
""")
# Ordinary words and places in which a given name is one syllable.
_COMPOUND = any_of("""
    an_(?:toàn|ninh|sinh|ủi|tâm) anh_(?:ấy|ta|em|chị|trai|hùng) ánh_(?:sáng|nắng|mắt|trăng|đèn)
    bình_(?:thường|yên|minh|đẳng|luận|quân|tĩnh)
    bảo_(?:vệ|đảm|tồn|hiểm|mật|tàng) chi_(?:phí|tiết|tiêu|nhánh) châu_(?:á|âu|phi|mỹ)
    công_(?:nghệ|việc|ty|an|tác|cụ|nghiệp|nhân|trình|dân) cường_độ dũng_cảm duy_(?:trì|nhất) dung_(?:dịch|lượng)
    đức_tính đạt_được hà_nội hải_(?:sản|quân|quan) hạnh_phúc hiếu_(?:thảo|học) hiền_(?:lành|tài) hương_(?:thơm|vị)
    hoa_(?:hồng|sen|đào|mai|phượng|cúc|quả|hậu|nở) hòa_(?:bình|nhập) hoàng_(?:hôn|đế|tử) hùng_vĩ huy_(?:động|chương)
    khoa_học khánh_thành kiên_(?:trì|nhẫn) lan_(?:tỏa|truyền) linh_(?:hoạt|hồn|kiện) long_trọng mai_(?:sau|này) mạnh_mẽ
    minh_(?:chứng|họa|bạch) nam_(?:giới|sinh|nữ) ngân_(?:hàng|sách) nguyên_(?:nhân|tắc|liệu|lý) phong_(?:cách|cảnh|trào)
    nhân_(?:vật|dân|viên|loại|dịp|tố) phát_(?:triển|hiện|biểu|huy) phúc_lợi phương_(?:pháp|tiện|án|thức|trình)
    quang_cảnh quân_(?:đội|sự) quốc_(?:gia|tế|hội) tài_(?:liệu|nguyên|chính|năng|sản|khoản|xế) tâm_(?:hồn|lý|trạng|sự)
    thanh_(?:niên|xuân|toán|tra) thành_(?:phố|công|viên|phần|tích|tựu|lập) thảo_luận thu_(?:nhập|hút|thập|hoạch)
    thư_(?:viện|giãn) tiến_(?:sĩ|hành|bộ|trình) trang_(?:phục|trí|bị|web) trí_(?:tuệ|thức|nhớ) tú_tài tuyết_rơi
    trung_(?:tâm|bình|thực|học|thu) văn_(?:học|hóa|hoá|bản|minh|phòng|chương) vinh_(?:dự|quang) yên_(?:tĩnh|bình)
""")
_PLACE = any_of("""
    (?i:việt|miền|phía|phương|hướng|quảng|đông|tây)_Nam (?i:tiếng|nước|người)_Anh (?i:nghệ|hội|công|long)_An
    (?i:môn|ngữ)_Văn (?i:tiếng|người|nước)_Việt (?i:sông)_(?:Hương|Hồng) Hạ_Long (?:Ninh|Thái|Quảng|Hòa)_Bình
""")
_PERSON = any_of("em bạn cô thầy anh chị bé cháu con cậu tên tên_là")
_NEXT_LABEL = any_of("""
    lớp trường_(?:thpt|thcs|tiểu|đại|trung) (?:trường|khoa|ngành|môn|tổ|nhóm|khóa|tuổi|ngày|điểm)(?=_?:) mssv msv mshs
    sbd stt sđt mã_(?:số|sinh|học) số_(?:báo|điện|thứ) ngày_sinh sinh_(?:năm|ngày|viên) học_sinh đề_(?:bài|tài) email
    bài_(?:làm|văn|viết) giới_tính điện_thoại địa_chỉ cccd năm_nay
""")
_NOT_NEXT = rf"(?!(?i:{_NEXT_LABEL})\b)"
_WORD = rf"{_NOT_NEXT}{CAPITALISED}"
_NAME = rf"{_WORD}(?: {_WORD}){{0,4}}"
_FULL = rf"(?=\p{{Lu}})(?i:{SURNAME})(?: {_WORD}){{1,4}}"
_FIELD_END = rf"(?= ?(?:[^\p{{L}} ]|$|(?i:{_NEXT_LABEL})\b))"
_ANY_CASE = rf"{_NOT_NEXT}\p{{Latin}}{{1,7}}(?: \p{{Latin}}{{1,7}}){{0,4}}?{_FIELD_END}"
_LOWER_CASE = rf"(?=(?i:{SURNAME}) \p{{Ll}}){_ANY_CASE}"
_NAME_LABEL = any_of(r"họ_(?:và_|&_)?tên họ,_tên ho_(?:va_)?ten") + r"(?: (?:học sinh|sinh viên|thí sinh|hs|sv))?"
_ROLE = any_of("""
    tên (?:tên_)?(?:học_sinh|sinh_viên|học_viên|thí_sinh)(?:_thực_hiện)? người_(?:viết|thực_hiện|làm|nộp) tác_giả ký_tên
    (?:giáo|giảng)_viên(?:_hướng_dẫn|_chủ_nhiệm|_bộ_môn)? gvhd gvcn svth hs sv
""")
_TITLE = r"(?:(?i:cô|thầy|em|(?:ths|ts|pgs|gs)\.?) ?(?<!\p{L})){0,3}"
_I = any_of("em tôi mình con cháu tớ")
_CLASS = r"\d{1,2}(?: ?\p{Lu}{1,4}\d{0,2}|[a-d]\d{0,2}|[/.]\d{1,2})(?![\p{L}\d])"
_NUMBER_LABEL = any_of("""
    mssv msv mshs mhs sbd stt cccd cmnd mã_(?:số_)?(?:sinh_viên|học_sinh|học_viên|sv|hs|định_danh) số_báo_danh số_thứ_tự
    căn_cước(?:_công_dân)? chứng_minh_(?:nhân_dân|thư) số_định_danh(?:_cá_nhân)?
""")

_WHOLE: Place = (r"(?<!\p{L})", r"(?!\p{L})")
_INTRODUCED = rf"(?:\b(?i:{_PERSON})|:) {{1,3}}"
# A given name is an ordinary word too, and a part of other names: An toàn, Việt Nam, Hà Nội.
_ALONE: Place = (
    rf"(?<![\p{{L}}\[])(?!(?<!\b(?i:bạn|tên là) )(?i:{_COMPOUND})\b)"
    rf"(?:(?<={_INTRODUCED})|(?<![\p{{L}},] \p{{Lu}}\p{{L}}{{0,6}} )(?!\p{{L}}{{1,25}} {_WORD}))",
    rf"(?!\p{{L}})(?<!\b{_PLACE})",
)
_TONE = "([\u0300\u0301\u0303\u0309\u0323])"


def unaccented(text: str) -> str:
    """As a name is typed in a file name."""
    return regex.sub(r"\p{M}", "", unicodedata.normalize("NFD", text)).translate(str.maketrans("đĐÐ", "dDD"))


def _tone_placings(word: str) -> set[str]:
    """Hòa and Hoà, Thúy and Thuý."""
    letters = unicodedata.normalize("NFD", word)
    moved = (regex.sub(rf"(?<=[ou]){pair}\b", r"\2\1", letters) for pair in (f"{_TONE}([aey])", f"([aey]){_TONE}"))
    return {word, *(unicodedata.normalize("NFC", one) for one in moved)}


def _mentions(name: str) -> Iterator[tuple[str, Place]]:
    """People go by the last word or two of their name, never by the surname."""
    words = regex.findall(r"\p{Latin}+(?:['’-]\p{Latin}+)*", name.title())
    if len(words) > 1:
        whole = " ".join(words)
        for spelling in (name, whole, unaccented(whole), *_tone_placings(whole)):
            yield from ((case(spelling), _WHOLE) for case in (str, str.lower, str.upper, str.capitalize))
    surname_first = len(words) > 1 and regex.fullmatch(SURNAME, words[0])
    if len(words) > 2:
        yield from ((form, _WHOLE) for form in _tone_placings(" ".join(words[-2:])))
    for given in words[-1:] if surname_first else {*words[:1], *words[-1:]}:
        yield from ((form, _ALONE) for form in _tone_placings(given))


VIETNAMESE = Conventions(
    prose=rf"\b(?=\p{{Ll}})\p{{Ll}}{{0,4}}{LETTER}|\b(?:và|là|của|không)\b",
    labelled=(
        rf"\b(?i:{_NAME_LABEL}){COLON}(?P<name>{_LOWER_CASE}|{_NAME}|{_ANY_CASE})",
        rf"\b(?i:{_NAME_LABEL})(?: của {_I})?(?: là| -)?\s(?P<name>{_NAME})",
        rf"(?<!\p{{Ll}} )\b(?i:{_ROLE}){COLON}{_TITLE}(?P<name>{_LOWER_CASE}|{_NAME})",
        rf"\b(?i:{_I} (?:có )?tên(?: đầy đủ)?(?: là)?|tên (?:đầy đủ )?(?:của )?{_I} là|tên {_I}(?=:)):? "
        rf"(?P<name>{_LOWER_CASE}|{_NAME})",
        rf"\b(?i:{_I} là) (?P<name>{_FULL}|{_WORD}(?: {_WORD})?{_FIELD_END})",
        rf"\b(?P<name>{_FULL})[\s,(|–-]{{1,4}}(?i:(?:học sinh )?lớp:? \d|mssv|msv\b|sbd\b)",
    ),
    name_lines=(
        rf"(?:\d{{1,10}}\.? )?(?:(?i:{_ROLE}|em|con|cháu) )?(?P<name>{_FULL})(?: {_CLASS}| \d{{5,12}})?\.?",
        rf"(?i:lớp:? )?{_CLASS} (?P<name>{_FULL})",
        r"(?P<name>(?i:nguyễn|trần|lê|phạm|huỳnh|phan|vũ|võ|đặng|bùi|đỗ|ngô)(?: \p{Ll}{1,7}){2,3})",
    ),
    ordinary=rf"(?i)^(?:{_NEXT_LABEL}|{_COMPOUND}|(?:mở|thân|kết) (?:bài|luận)|việt nam|mùa|quê|người|họ và)\b",
    numbers=(
        rf"\b(?i:{_NUMBER_LABEL})(?: số| của {_I})?(?: là)?{BEFORE_A_VALUE}\K{CODE}",
        rf"\b(?i:lớp){COLON}\K(?:{_CLASS}|(?=[\w-]{{0,12}}\d)\w{{1,12}}(?:-\w{{1,8}}){{0,2}})",
        rf"\b(?i:lớp) \K{_CLASS}",
        rf"{NUMBER_START}0\d\d ?\d{{3}} ?\d{{3}} ?\d{{3}}(?!\d)",
        r"\b\d{1,2}A\d{1,2}\b",
    ),
    phones=(rf"{NUMBER_START}(?:\(?\+84\)?[ .-]?0?|\(?0)(?:[35789]|2\d)(?:\)?[ .-]?\d){{8}}(?!\d)",),
    mentions=_mentions,
)
