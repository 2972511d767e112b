"""Which language a text is in, and whether it is prose."""

import py3langid
import regex

from detector_app.text import segments, thai

LANGUAGES = ("ko", "en", "vi", "th", "id")
"""Those in which the app shows evidence, and that a teacher can calibrate."""

_HANGUL = regex.compile(r"\p{Hangul}")
_LATIN = regex.compile(r"\p{Latin}")
_LETTER = regex.compile(r"[\p{L}\p{M}]")
_CODE = regex.compile(r"[{}=|_\\]|\(\)")
_TOKEN = regex.compile(r"[\p{L}']+")
_ENGLISH_GLUE = frozenset(
    "the and of to is that it was for with you be are have not this they we my but he she his her at "  # noqa: SIM905
    "from by or had were will would can there their what when because i".split()
)
_PLAIN_ENGLISH = 0.22
_KOREAN_GLUE = regex.compile(r"[은는이가을를에의도고다요서로과와며면게지한할만]$")


def detect_language(text: str) -> str:
    """An ISO 639 code, or `und` for a text without letters. Plain Korean and English skip the slow model."""
    letters = len(_LETTER.findall(text))
    if not letters:
        return "und"
    hangul = len(_HANGUL.findall(text))
    if 2 * hangul >= letters - hangul:
        return "ko"
    if thai.is_thai(text):
        return "th"
    if _glue_share(text, "en") >= _PLAIN_ENGLISH:
        return "en"
    return str(py3langid.classify(text)[0])


def is_prose(text: str, language: str) -> bool:
    """False for code, tables, lists of words, one phrase repeated, and stretches in another language."""
    marks = len(text) - text.count(" ") - text.count(",")
    letters = len(_LETTER.findall(text))
    if letters < 0.6 * marks or len(_CODE.findall(text)) > 0.04 * marks:
        return False
    script = {"ko": _HANGUL, "en": _LATIN}.get(language)
    if script is None:
        return language not in LANGUAGES or _is_further_prose(text, language)
    tokens = _TOKEN.findall(text.lower())
    return (
        len(script.findall(text)) >= (0.4 if language == "ko" else 0.8) * letters
        and len(set(tokens)) >= 0.25 * len(tokens)
        and _glue_share(text, language) >= (0.25 if language == "ko" else 0.06)
    )


def _is_further_prose(text: str, language: str) -> bool:
    """For the languages whose function words are not listed here."""
    words = [span.of(text).lower() for span in segments.words(text)]
    latin = 2 * len(_LATIN.findall(text)) > len(_LETTER.findall(text))
    own = thai.is_thai(text) if language == "th" else latin and _glue_share(text, "en") < _PLAIN_ENGLISH
    return own and len(set(words)) >= 0.25 * len(words)


def _glue_share(text: str, language: str) -> float:
    """The share of words that are English function words, or that end in a Korean particle or ending."""
    tokens = _TOKEN.findall(text.lower())
    glue = _KOREAN_GLUE.search if language == "ko" else _ENGLISH_GLUE.__contains__
    return sum(bool(glue(token)) for token in tokens) / max(len(tokens), 1)
