"""Vietnamese, Thai and Indonesian. The texts are model-written."""

import unicodedata

import pytest

from detector_app.engine.check import Request
from detector_app.llm.masking import Masker

VI = "An toàn giao thông ở Việt Nam rất quan trọng. Văn học lớp 10 dạy em sống bình an, dù có 1.250.000 đồng năm 2024."
TH = "นายกรัฐมนตรีกล่าวว่าครูเป็นคนใจดี เด็กชายคนหนึ่งมีเงิน 1,250 บาท ในปี ๒๕๖๗ เวลา 08.30 น. ฝนตกหนักมาก"
ID = "Pada tahun 2024 saya dan teman di kelas 10 belajar budi pekerti dengan biaya Rp1.250.000 yang tidak sedikit."
VI_LINES = [
    "Họ và tên: Nguyễn Văn An",
    "HỌ VÀ TÊN: NGUYỄN VĂN AN",
    "họ tên: nguyễn văn an",
    "Họ và tên: ......Nguyễn Văn An...... Lớp: 10A1",
    "Họ tên học sinh: Nguyễn Văn An Lớp 10A1 STT: 27",
    "| Họ và tên | Nguyễn Văn An | MSSV | B20DCCN315 |",
    "Sinh viên thực hiện: Nguyễn Văn An - MSSV: 20210315",
    "Nguyễn Văn An",
    "Nguyễn Văn An - 10A1",
    "Nguyễn Văn An 20210315",
    "Em tên là Nguyễn Văn An, học sinh lớp 10A1.",
    "Xin chào, tôi là Nguyễn Văn An.",
    "Tên: An",
]
TH_LINES = [
    "ชื่อ-นามสกุล: สมชาย ใจดี",
    "ชื่อ สมชาย นามสกุล ใจดี ชั้น ม.5/2 เลขที่ 27",
    "ชื่อ.....สมชาย ใจดี.....เลขที่.....๒๗",
    "นายสมชาย  ใจดี รหัสนักเรียน 10315",
    "ด.ช.สมชาย ใจดี ม.5/2 เลขที่๒๗",
    "ด.ญ. สมชาย ใจดี",
    "จัดทำโดย นางสาวสมชาย ใจดี",
    "สมชาย ใจดี",
    "สมชาย ใจดี ม.5/2",
    "สวัสดีครับผมชื่อสมชาย ใจดีครับ",
    "ผมชื่อสมชายเป็นนักเรียน",
    "ข้าพเจ้านายสมชาย ใจดี ขอเล่าเรื่องนี้",
]
ID_LINES = [
    "Nama: Budi Santoso",
    "Nama Lengkap   : BUDI SANTOSO\nKelas   : XII IPA 2\nNo. Absen : 27",
    "Nama: Budi Santoso Kelas: 9B NIS: 10315",
    "Disusun oleh: M. Budi Santoso (NIM 21/473829/TK/10315)",
    "Budi Santoso",
    "Budi Santoso XII IPA 2",
    "Oleh Budi Santoso",
    "Nama saya Budi Santoso dan NISN saya 0051210315.",
    "Namaku Budi.",
]
CASES = [
    *((line, VI, "Mẹ khen An ngoan. An rất vui.", "Mẹ khen [NAME] ngoan. [NAME] rất vui.") for line in VI_LINES),
    *((line, TH, "แม่บอกว่าสมชายขยัน", "แม่บอกว่า[NAME]ขยัน") for line in TH_LINES),
    *((line, ID, "Ibu memuji Budi.", "Ibu memuji [NAME].") for line in ID_LINES),
]
SECRETS = ("nguyễn", " an ", "10a1", "315", "27", "๒๗", "สมชาย", "ใจดี", "5/2", "budi", "santoso", "ipa", "9b")


def masked(text, names=()):
    return Masker(text, names).mask(text)


@pytest.mark.parametrize(("line", "body", "mention", "expected"), CASES, ids=[case[0] for case in CASES])
def test_name_lines_and_later_mentions(line, body, mention, expected):
    prose = f"{body}\n" * 10 + mention
    for text in (f"{line}\n{prose}", unicodedata.normalize("NFD", f"{prose}\n{line}")):
        result = Masker(text).mask(" ".join(text.split()))
        assert result.count(body) == 10 and expected in result
        rest = result.replace(body, "").lower()
        assert [secret for secret in SECRETS if secret in rest] == []


@pytest.mark.parametrize(
    ("body", "placeholder", "secrets"),
    [
        (VI, "[PHONE]", ["0912 345 678", "0912.345.678", "091 234 56 78", "+84 912 345 678", "(024) 3825 1234"]),
        (VI, "[NUMBER]", ["001203012345", "001 203 012 345"]),
        (TH, "[PHONE]", ["081-234-5678", "๐๘๑-๒๓๔-๕๖๗๘", "08 1234 5678", "0 2123 4567", "+66 81 234 5678"]),
        (TH, "[NUMBER]", ["1-1037-02071-81-1", "1103702071811", "๑ ๑๐๓๗ ๐๒๐๗๑ ๘๑ ๑"]),
        (ID, "[PHONE]", ["0812-3456-7890", "081234567890", "+62 812 3456 7890", "6281234567890", "(0274) 512345"]),
        (ID, "[NUMBER]", ["3174051203080001", "3174 0512 0308 0001"]),
    ],
    ids=range(6),
)
def test_masked_by_shape(body, placeholder, secrets):
    assert [Masker(body).mask(f"a {secret}.") for secret in secrets] == [f"a {placeholder}."] * len(secrets)


@pytest.mark.parametrize(
    ("title", "body"),
    [
        *((title, VI) for title in ("Mùa Xuân Quê Em", "Bài Làm", "Văn Học", "Em là học sinh.", "05.09.2023 10 giờ")),
        *((title, TH) for title in ("เรียงความ วันแม่", "ชื่อเรื่อง ความฝันของฉัน", "นางฟ้า", "ฉันมีชื่อเสียงมาก")),
        *((title, ID) for title in ("Liburan Sekolah", "Nama saya dipanggil guru.", "2019 2020 2021 2022")),
    ],
)
def test_titles_and_prose_stay(title, body):
    assert masked(f"{title}\n{body}") == f"{title}\n{body}"


def test_a_class_list_without_accents_spares_ordinary_words():
    text = f"{VI} Bạn Nam và Trần Thu Hà ở Hà Nội. Còn Hà thì thích Hoà."
    assert masked(text, ["Tran Thu Ha", "Lê Văn Nam", "Vũ Hòa"]) == (
        f"{VI} Bạn [NAME] và [NAME] ở Hà Nội. Còn [NAME] thì thích [NAME]."
    )


@pytest.mark.parametrize("line", ["nama : {}", "perkenalkan nama saya {}, umur 17 tahun.", "nama saya {} dari Solo"])
def test_an_indonesian_name_in_lower_case(line):
    assert masked(f"{line.format('dimas prakoso')}\n{ID}") == f"{line.format('[NAME]')}\n{ID}"


def test_an_initial_joined_to_a_name():
    assert "dimas" not in masked(f"Saya atas nama m.dimas ingin bercerita. {ID}")


def test_a_short_thai_nickname_is_masked_only_as_a_name():
    assert masked(f"หนูชื่อเล่นว่าฝนค่ะ ฝนชอบอ่านหนังสือ {TH}") == f"หนูชื่อเล่นว่า[NAME]ค่ะ [NAME]ชอบอ่านหนังสือ {TH}"


def test_english_keeps_its_own_rules_but_a_foreign_label_is_read():
    english = "The fine was NIS 25000, and Dan ate phở in the end. " + "It was a long day for all of us. " * 9
    assert masked(english) == english
    assert masked(f"Họ và tên: Nguyễn Văn An\n{english}") == f"Họ và tên: [NAME]\n{english}"


@pytest.mark.parametrize(
    ("language", "header", "body", "closing", "expected"),
    [
        ("vi", VI_LINES[4], VI, "Hãy gọi cho An theo số 0912 345 678 nhé.", "cho [NAME] theo số [PHONE]"),
        ("th", TH_LINES[3], TH, "โทรหาสมชายรหัส 10315 ได้ที่ ๐๘๑-๒๓๔-๕๖๗๘", "หา[NAME]รหัส [NUMBER] ได้ที่ [PHONE]"),
        ("id", ID_LINES[3], ID, "Silakan hubungi Budi di 0812-3456-7890 besok.", "hubungi [NAME] di [PHONE]"),
    ],
    ids=["vi", "th", "id"],
)
def test_the_preview_holds_no_identifier(engine, language, header, body, closing, expected):
    prose = " ".join(body.replace("250", str(number)) for number in range(400, 412))
    sent = engine.preview(Request(unicodedata.normalize("NFD", f"{header}\n\n{closing} {prose}")))
    assert sent.language == language and expected in sent.essay
    assert not any(secret in sent.essay for secret in ("Nguyễn", "10A1", "สมชาย", "10315", "Budi", "Santoso"))
