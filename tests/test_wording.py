import re
from pathlib import Path

import detector_app
from detector_app.engine.result import Stage
from detector_app.llm.endpoint import ERROR_CODES
from detector_app.verdict.decide import Outcome, Reason
from detector_app.wording.catalogue import Wording


def catalogue(language):
    return {key: set(re.findall(r"{\w+}", text)) for key, text in Wording(language).sentences.items()}


def test_both_languages_have_the_same_sentences_and_blanks():
    assert catalogue("ko") == catalogue("en")


def test_every_code_is_worded():
    source = "".join(path.read_text("utf-8") for path in Path(detector_app.__file__).parent.rglob("*.py"))
    needed = {f"error.{code}" for code in [*re.findall(r'AppError\("(\w+)"', source), *ERROR_CODES]}
    needed |= set(re.findall(r'say\("([\w.]+)"', source))
    needed |= {f"{kind.__name__.lower()}.{member}" for kind in (Stage, Outcome, Reason) for member in kind}
    assert needed - catalogue("en").keys() == set()
