"""One short run through all of a model's graphs, to see that it works."""

from typing import cast

from detector_app.models.inference import Embedder, Model, Scorer
from detector_app.text.segments import words

_SENTENCES = {
    "ko": ("도서관은 누구나 책을 읽으며 조용히 쉴 수 있는 곳이다.", "나는 주말마다 동네 도서관에서 소설을 빌린다."),
    "en": ("A library is a quiet place where anyone may sit and read.", "I borrow a novel from ours every weekend."),
}


def probe(model: Model) -> float:
    """An embedder's cosine between two sentences, or a scorer's mean drop for every third word of them."""
    first, second = _SENTENCES.get(model.spec.languages[0], _SENTENCES["en"])
    if isinstance(model, Embedder):
        return float(model.embed(first) @ model.embed(second))
    text = f"{first} {second}"
    spans = words(text)
    return float(cast(Scorer, model).drops(text, spans, range(1, len(spans), 3)).mean())
