"""How Indonesian pupils write their names and numbers. Model-written lists, not census data."""

from detector_app.llm.conventions import BEFORE_A_VALUE, CAPITALISED, CODE, COLON, NUMBER_START, Conventions, any_of

# Words of labels, titles and sentences, which are in no name.
_ORDINARY = any_of("""
    nama kelas kls no nomor nis nisn nim npm nik absen sekolah tanggal mata mapel jurusan prodi program fakultas alamat
    judul tema tugas umur usia hp sd smp sma smk sman smpn mts ipa ips mipa universitas siswa siswi mahasiswa murid guru
    dosen saya aku kami dan dari di ke yang adalah ini itu untuk dengan pada dalam akan tidak sudah juga ada biasa asal
    bisa sering sendiri pun lahir tinggal berasal seorang anak orang sangat senang suka liburan libur pengalaman cerita
    karangan esai pendahuluan penutup kesimpulan pentingnya dampak manfaat pendidikan lingkungan keluarga bahasa
    ingin mau indonesia hari idul lebaran terima kasih hormat daftar oleh
""")
_NOT_ORDINARY = rf"(?!(?i:{_ORDINARY})\b)"
_WORD = rf"{_NOT_ORDINARY}(?:(?:\p{{Lu}}|Muh|Moh|Moch)\.|{CAPITALISED})"
_NAME = rf"{_WORD}(?:(?: binti| bin)?(?: |(?<=\.)){_WORD}){{0,5}}"
_FULL = rf"(?={_WORD} {_WORD}){_NAME}"
_ANY_WORD = rf"{_NOT_ORDINARY}(?!(?:di|ter)\p{{Ll}}{{5}})\p{{Latin}}[\p{{Latin}}'’-]{{1,24}}"
_INITIALS = r"(?:\p{Latin}\. ?){0,2}"
_ANY_CASE = rf"{_INITIALS}{_ANY_WORD}(?: {_INITIALS}{_ANY_WORD}){{0,4}}(?= ?(?:[^\p{{L}} ]|$)| (?i:{_ORDINARY})\b)"
_TITLE = r"(?:(?i:bapak|ibu|pak|bu|drs?\.|dra\.|prof\.) ){0,3}"
_BY = r"(?:di(?:susun|tulis|buat) )?oleh"
_LABEL = any_of("""
    nama(?:_lengkap|_siswa|_mahasiswa|_peserta(?:_didik)?|_panggilan|_penulis|_saya)? penulis penyusun
    (?:guru|dosen)(?:_pembimbing|_pengampu)?
""")
_GRADE = r"(?:XII|XI|IX|X|VIII|VII|VI|IV|V|1[0-2]|[1-9])"
_CLASS = rf"{_GRADE}(?:[ .-]?(?i:m?ipa|ips|mia|iis|tkj|rpl|akl)(?:[ -]?\d{{1,2}})?|[ .-]?[A-K]\d?|[.-]\d{{1,2}})\b"
_NUMBER_LABEL = any_of(r"""
    nisn? nim npm nrp nik ktp (?:no\.?_?|nomor_)?(?:absen|presensi) no\._?abs
    (?:no\.?|nomor)_(?:urut(?=_?:)|peserta|ujian|induk(?:_siswa(?:_nasional)?|_mahasiswa|_kependudukan)?)
""")

INDONESIAN = Conventions(
    prose=r"\b(?:yang|dan|dengan|untuk|dari|ini|itu|saya|aku|kami|tidak|adalah|pada|dalam|ke|juga|karena)\b",
    labelled=(
        rf"(?<!\p{{Ll}} (?=\p{{Ll}}))\b(?i:{_LABEL}|{_BY})(?:/\p{{L}}{{2,8}})?\t?{COLON}{_TITLE}"
        rf"(?P<name>{_ANY_CASE}(?=[\t\n]|$)|{_NAME}|{_ANY_CASE})",
        r"\b(?i:nama(?: lengkap| panggilan)?(?: saya| aku| ?ku)(?: adalah| ialah| yaitu)?|(?:saya|aku) bernama"
        r"|(?:saya|aku) (?:biasa |sering |akrab )?di(?:panggil|sapa)"
        r"|(?:panggil|memanggil)(?: saya| aku|ku)(?= (?-i:\p{Lu})))"
        rf",? (?P<name>{_NAME}|(?<=(?i:nama)[^.]{{1,24}}){_ANY_CASE})",
        rf"\b(?i:(?:perkenalkan|kenalkan|halo|hai)[,!.]? (?:saya|aku)) (?P<name>{_NAME})",
        rf"\b(?i:saya|aku),? (?P<name>{_FULL}),? (?i:siswa|siswi|mahasisw[ai]|murid|(?:dari )?kelas)\b",
        rf"\b(?i:(?:saya|aku|perkenalkan),? (?:atas |dengan )?nama) (?P<name>{_NAME}|{_ANY_CASE})",
        rf"\b(?i:hormat (?:saya|kami)|tertanda),?\s(?P<name>{_NAME})",
    ),
    name_lines=(
        rf"(?i:nama|karya|{_BY}) (?P<name>{_NAME})(?: (?i:kelas|nisn?|nim|no)\b.{{0,60}})?",
        rf"(?:\d{{1,12}}\.? )?(?P<name>{_NAME}) (?:(?i:kelas|nisn?|nim|absen)\b.{{0,60}}|{_CLASS}|\d{{5,15}})",
        rf"\d{{5,15}} (?P<name>{_NAME})",
        rf"(?P<name>(?=(?i:muhammad|muhamad|mohammad|ahmad|siti|nur|putri|dewi|sri|budi|i|ni) ){_FULL})\.?",
    ),
    ordinary=rf"(?i)\b{_ORDINARY}\b",
    numbers=(
        rf"\b(?i:{_NUMBER_LABEL})(?: saya| ?ku)?(?: adalah)?{BEFORE_A_VALUE}\K{CODE}(?: / \d{{4,12}})?",
        rf"\b(?i:kelas|kls){COLON}\K(?i:{_CLASS}|{_GRADE}\b)",
        rf"\b(?i:kelas|kls) \K{_CLASS}",
        rf"\b(?=[XVI]{{1,4}}[ -]\p{{Lu}}{{3}}){_CLASS}",
        rf"{NUMBER_START}\d{{4}}(?: ?\d{{4}}){{3}}(?!\d)(?<!(?:\b(?:19|20)\d\d ?){{4}})",
    ),
    phones=(
        rf"{NUMBER_START}(?:\(?\+62\)?[ .-]?|62|0)8\d\d?[ .-]?\d{{3,4}}[ .-]?"
        rf"(?:\d{{3}}[ .-]\d{{3}}|\d{{3,5}})(?!\d)",
        rf"{NUMBER_START}(?:\(0[2-9]\d\d?\) ?|0[2-9]\d\d?[ -])\d{{3,4}}[ -]?\d{{3,4}}(?!\d)",
    ),
)
