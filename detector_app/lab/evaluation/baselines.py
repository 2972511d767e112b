"""The baselines as methods. The slow ones take only a part of the sample."""

import time
from collections.abc import Sequence
from typing import TYPE_CHECKING

from detector_app.errors import AppError
from detector_app.lab.evaluation.cases import Case, Note, Scored, held_out, require_both_labels, tuning
from detector_app.lab.evaluation.measures import Measures
from detector_app.lab.evaluation.splitting import evenly
from detector_app.lab.evaluation.thresholded import directed

if TYPE_CHECKING:
    from detector_app.lab.evaluation.language_model import LanguageModel

_DETECTGPT_TUNING, _DETECTGPT_TEST = 20, 40


def one_pass(statistic: str, measures: Measures) -> Scored:
    if not measures.tools.language_model and measures.language != "en":
        raise AppError("english_language_model")
    name, model = _language_model(measures)
    from detector_app.lab.evaluation.language_model import STATISTICS, TOKENS_READ

    column = measures.column("likelihood", measures.cases, lambda case: model.predictions(case.prose), threads=False)
    return directed(column.map(STATISTICS[statistic]), Note("tokens_read", {"model": name, "count": TOKENS_READ}))


def detectgpt(measures: Measures) -> Scored:
    _require_english(measures)
    from detector_app.lab.evaluation.detectgpt import PERTURBATIONS, WORDS_READ, DetectGpt

    name, model = _language_model(measures)
    detector = DetectGpt(model)
    cases = _some(tuning(measures.cases), _DETECTGPT_TUNING) + _some(held_out(measures.cases), _DETECTGPT_TEST)
    column = measures.column("detectgpt", cases, lambda case: detector.score(case.prose), threads=False)
    values = {"model": name, "count": len(cases), "words": WORDS_READ, "perturbations": PERTURBATIONS}
    return directed(column, Note("perturbed", values))


def roberta(measures: Measures) -> Scored:
    """Its threshold is its own: even odds."""
    _require_english(measures)
    from detector_app.lab.evaluation.pretrained import ROBERTA
    from detector_app.lab.evaluation.roberta import MOST_TEXTS, TOKENS_READ, Classifier

    classifier, training = Classifier(ROBERTA), _some(tuning(measures.cases), MOST_TEXTS)
    start = time.process_time()
    classifier.train(*([case.prose for case in training if case.is_llm == is_llm] for is_llm in (False, True)))
    notes = (
        Note("trained", {"count": len(training), "seconds": round(time.process_time() - start)}),
        Note("tokens_read", {"model": ROBERTA, "count": TOKENS_READ}),
    )
    test = held_out(measures.cases)
    column = measures.column("roberta", test, lambda case: classifier.score(case.prose), threads=False)
    return Scored(column.values, 0, column.seconds, notes, training)


def _require_english(measures: Measures) -> None:
    if measures.language != "en":
        raise AppError("english_only")
    require_both_labels(measures.cases)


def _language_model(measures: Measures) -> tuple[str, "LanguageModel"]:
    require_both_labels(measures.cases)
    from detector_app.lab.evaluation.language_model import LanguageModel
    from detector_app.lab.evaluation.pretrained import GPT2

    name = measures.tools.language_model or GPT2
    return name, measures.once("language model", lambda: LanguageModel(name))


def _some(cases: Sequence[Case], count: int) -> list[Case]:
    chosen = set(evenly({case.record: case.anchor for case in cases}, count))
    return [case for case in cases if case.record in chosen]
