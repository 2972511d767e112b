"""Slips added to people's and models' passages alike, so that "clean" never means "machine"."""

from random import Random

from detector_app.text import segments
from detector_app.text.essay import Essay

_SLIP_RATE = 0.07
_FIRST_SYLLABLE, _SYLLABLES = ord("가"), 11172
_VOWEL_SLIPS = {1: 5, 5: 1, 10: 11, 11: 10, 7: 5, 19: 20}  # ㅐ and ㅔ, ㅙ and ㅚ, ㅖ to ㅔ, ㅢ to ㅣ
_FINAL_SLIPS = {20: 19, 6: 4, 27: 0, 18: 17, 0: 4}  # ㅆ to ㅅ, ㄶ to ㄴ, ㅎ lost, ㅄ to ㅂ, a stray ㄴ


def roughened(essay: Essay, random: Random) -> str:
    """One new passage: halves of two of the essay's passages spliced, with typos and spacing slips."""
    first, second = (random.choice(essay.passages).text for _ in range(2))
    head, tail = ([span.of(text) for span in segments.sentences(text)] for text in (first, second))
    text = " ".join(head[: (len(head) + 1) // 2] + tail[(len(tail) + 1) // 2 :])
    return "".join(_slip(word, random) for word in text.split()).strip()


def _slip(word: str, random: Random) -> str:
    if word.endswith(".") and random.random() < 0.15:
        return word[:-1] + " "
    if "'" in word and random.random() < 0.3:
        return word.replace("'", "") + " "
    if word[0].isupper() and random.random() < 0.1:
        return word.lower() + " "
    if len(word) < 2 or random.random() > _SLIP_RATE:
        return word + " "
    at = random.randrange(1, len(word))
    if 0 <= ord(word[at]) - _FIRST_SYLLABLE < _SYLLABLES:
        misspelt = word[:at] + _misspelt(word[at]) + word[at + 1 :]
        return random.choice((word, word, f"{word[:at]} {word[at:]} ", misspelt + " "))
    swapped = word[: at - 1] + word[at] + word[at - 1] + word[at + 1 :]
    return random.choice((swapped, word[:at] + word[at + 1 :], word[: at + 1] + word[at:])) + " "


def _misspelt(syllable: str) -> str:
    rest, final = divmod(ord(syllable) - _FIRST_SYLLABLE, 28)
    initial, vowel = divmod(rest, 21)
    if vowel in _VOWEL_SLIPS:
        vowel = _VOWEL_SLIPS[vowel]
    else:
        final = _FINAL_SLIPS.get(final, final)
    return chr(_FIRST_SYLLABLE + (initial * 21 + vowel) * 28 + final)
