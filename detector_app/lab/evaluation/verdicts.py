"""The app's own fused score: under its profile, or else fitted on the tuning texts."""

import time
from collections.abc import Iterator, Mapping

from detector_app.calibration.fit import Labelled, fit_language
from detector_app.cancel import CancelToken
from detector_app.engine.check import Request
from detector_app.lab.corpus import CURRENT_MODEL, Record
from detector_app.lab.evaluation.cases import Case, Note, Scored, held_out, require_both_labels, tuning
from detector_app.lab.evaluation.measures import Column, Measures
from detector_app.lab.evaluation.thresholded import swept
from detector_app.lab.splits import HUMAN_SOURCES, LANGUAGES, LLM_SOURCES, TEST, source_of
from detector_app.signals import style
from detector_app.verdict.decide import Outcome, Verdict, score, why_not_assessed


def verdict(measures: Measures) -> Scored:
    return _calibrated(measures) if measures.tools.engine.setup.profile(measures.language) else _fitted(measures)


def _calibrated(measures: Measures) -> Scored:
    """A text that is not assessed takes no time, so it is left out before the clock starts."""
    profile = measures.tools.engine.setup.profile
    cases = [case for case in measures.cases if not why_not_assessed(case.essay, profile(case.essay.language))]
    require_both_labels(cases)

    def check(case: Case) -> Verdict:
        request = Request(case.essay.original, case.record.prompt or "", measures.tools.client)
        return measures.tools.engine.check(request).verdict

    checked = measures.column("verdict", cases, check, threads=False)
    scores = {case: one.score for case, one in checked.values.items() if one.score is not None}
    return swept(Column(scores, checked.seconds), *_cautions({case: checked.values[case] for case in scores}))


def _cautions(verdicts: Mapping[Case, Verdict]) -> Iterator[Note]:
    test = held_out(verdicts)
    flagged = [case for case in test if verdicts[case].outcome == Outcome.LIKELY_AI]
    models, caught = (sum(case.is_llm for case in cases) for cases in (test, flagged))
    counts = {"caught": caught, "models": models, "accused": len(flagged) - caught, "people": len(test) - models}
    yield Note("own_threshold", counts)
    if seen := sum(_in_training_source(case.record) for case in test):
        yield Note("seen_in_training", {"count": seen, "total": len(test)})


def _in_training_source(record: Record) -> bool:
    source = source_of(record)
    if record.label == "human":
        return source in HUMAN_SOURCES and HUMAN_SOURCES[source][0] != TEST
    return source in LLM_SOURCES or (record.generator == CURRENT_MODEL and record.lang in LANGUAGES)


def _fitted(measures: Measures) -> Scored:
    """As `calibrate` fits a new language. A tuning text's score is from the head that left it out."""
    encoder, cancel, tuned = measures.tools.engine.models.encoder(), CancelToken(), tuning(measures.cases)
    cohesive = measures.cohesiveness()
    features = measures.column("style", tuned, lambda case: style.features(case.essay, encoder, cancel))
    texts = [Labelled(c.essay, c.is_llm, c.anchor, features.values[c], (cohesive.values[c],)) for c in tuned]
    start = time.process_time()
    calibration, observed = fit_language(texts, encoder.fingerprint, cancel)
    fitted = Note("fitted", {"count": len(tuned), "seconds": round(time.process_time() - start)})
    styles = measures.column(
        "verdict", held_out(measures.cases), lambda case: style.measure(case.essay, encoder, calibration.head, cancel)
    )
    terms = max((fusion.terms for fusion in calibration.profile.fusions), key=len)
    scores = {
        case: score(terms, {one.key: one.value for one in (own, cohesive.values[case])})
        for case, own in [*zip(tuned, (text.style for text in observed), strict=True), *styles.values.items()]
    }
    return swept(Column(scores, styles.seconds + cohesive.seconds), fitted)
