"""The distance to a reference: raw MPNet's, and that of networks trained on the tuning texts."""

import time

from detector_app.errors import AppError
from detector_app.lab.evaluation.cases import Note, Scored, arrays, tuning
from detector_app.lab.evaluation.measures import Measures
from detector_app.lab.evaluation.splitting import held_out_records
from detector_app.lab.evaluation.thresholded import directed
from detector_app.signals.reference import mpnet_distance
from detector_app.verdict.ensemble import sweep_threshold


def mpnet(measures: Measures) -> Scored:
    return directed(measures.embeddings().map(lambda pair: -mpnet_distance(*pair)))


def metric(network: str, measures: Measures) -> Scored:
    """A fifth of the tuning texts is kept from training, for the threshold."""
    from detector_app.lab.metric.training import Text, train_metric

    embedded = measures.embeddings()
    tuned = tuning(embedded.values)
    kept = held_out_records({case.record: case.anchor for case in tuned})
    validation, training = ([case for case in tuned if (case.record in kept) == side] for side in (True, False))
    if len({case.is_llm for case in validation}) < 2:
        raise AppError("too_few_cases")
    texts = {
        sentences.tobytes(): Text(sentences, is_llm, case.record.group or case.anchor)
        for case in training
        for sentences, is_llm in zip(embedded.values[case], (case.is_llm, True), strict=True)
    }
    start = time.process_time()
    distance = train_metric(list(texts.values()), network)
    trained = Note("trained", {"count": len(training), "seconds": round(time.process_time() - start)})
    others = [case for case in embedded.values if case.held_out or case.record in kept]
    column = measures.column(network, others, lambda case: -distance(*embedded.values[case]), threads=False)
    threshold = sweep_threshold(*arrays(column.values, validation))
    return Scored(column.values, threshold, embedded.seconds + column.seconds, (trained,), training)
