"""Recognises the column headers of Korean and English forms."""

import re
from collections.abc import Sequence

NAME = re.compile(
    r"(?i)(?<!file )(?<![a-z])(?:full|sur|first|last|student)?name\b|(?<!사용자 )이름|성 ?명|^(?:student|학생명?)$"
)
NAME_PART = re.compile(r"(?i)(?:first|last|given|family|sur)[ _]?name|^성$")
NUMBER = re.compile(r"(?i)학 ?번|^(?:학생|출석)? ?번호$|student[ _]?(?:id|number|no\b|#)")
ACCOUNT = re.compile(r"(?i)e-?mail|이메일|username|사용자 이름|^id$")
ESSAY = re.compile(r"(?i)^(?:(?:your )?(?:essay|text|answer|response)|에세이|글|본문|내용|답안|답변|논술문|감상문)$")
_TIME = re.compile(r"(?i)timestamp|타임스탬프|^(?:date|제출 ?일시?)$")

ROWS_SEARCHED = 30
_COLUMNS_SEARCHED = 200
_LONGEST_LABEL = 40


def says(header: str, label: re.Pattern[str]) -> bool:
    return len(header) <= _LONGEST_LABEL and bool(label.search(header.strip()))


def label_count(row: Sequence[str]) -> int:
    return sum(
        any(says(cell, label) for label in (NAME, NUMBER, ACCOUNT, ESSAY, _TIME)) for cell in row[:_COLUMNS_SEARCHED]
    )
