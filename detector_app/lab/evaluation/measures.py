"""What the models measure of a sample. Methods share it, and each is charged its full time."""

import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import Any, Generic, TypeVar, cast

from detector_app.cancel import CancelToken
from detector_app.engine.check import Engine
from detector_app.errors import AppError
from detector_app.lab.evaluation.cases import Case, require_both_labels
from detector_app.lab.evaluation.sample import Sample
from detector_app.lab.metric.scoring import embed_sentences
from detector_app.llm.client import LlmClient
from detector_app.models.inference import Floats, Scorer
from detector_app.models.registry import MBERT, SCORER_CHOICES, XLMR, ModelSpec
from detector_app.models.sessions import in_parallel
from detector_app.signals import cohesiveness
from detector_app.signals.base import Measurement
from detector_app.text.normalise import normalise

_Item = TypeVar("_Item")
_Value = TypeVar("_Value")
_Mapped = TypeVar("_Mapped")


@dataclass(frozen=True)
class Tools:
    """`progress` hears what is being measured, how many are done, and of how many."""

    engine: Engine
    progress: Callable[[str, int, int], None] = lambda name, done, total: None
    client: LlmClient | None = None
    scorer: ModelSpec | None = None
    """In place of the one that a check would use."""
    language_model: str | None = None
    """In place of GPT-2, which reads only English."""


@dataclass(frozen=True)
class Column(Generic[_Value]):
    """One measurement of each text that has it, and the processor seconds that one took."""

    values: Mapping[Case, _Value]
    seconds: float

    def map(self, function: Callable[[_Value], _Mapped]) -> "Column[_Mapped]":
        return Column({case: function(value) for case, value in self.values.items()}, self.seconds)


class Measures:
    """Nothing is kept from one run to the next, so no time is flattered."""

    def __init__(self, sample: Sample, tools: Tools) -> None:
        self.language, self.tools = sample.language, tools
        self.cases = [case for case in sample.cases if case.essay.passages]
        self._made: dict[str, Any] = {}

    def once(self, name: str, make: Callable[[], _Value]) -> _Value:
        """A failure is remembered too: a model that cannot be fetched is asked for only once."""
        if name not in self._made:
            try:
                self._made[name] = make()
            except AppError as error:
                self._made[name] = error
        if isinstance(self._made[name], AppError):
            raise self._made[name]
        return cast(_Value, self._made[name])

    def column(
        self, name: str, cases: Sequence[Case], work: Callable[[Case], _Value], threads: bool = True
    ) -> Column[_Value]:
        def make() -> Column[_Value]:
            values, seconds = self._timed(name, cases, work, threads)
            return Column(dict(zip(cases, values, strict=True)), seconds)

        return self.once(name, make)

    @property
    def scorer(self) -> Scorer:
        engine, spec = self.tools.engine, self.tools.scorer
        if spec and spec not in SCORER_CHOICES.get(self.language, (XLMR, MBERT)):
            raise AppError("scorer_other_language", spec.name)
        if spec or self.language not in SCORER_CHOICES:
            return cast(Scorer, engine.models.load(spec or XLMR))
        return engine.setup.scorers(self.language, None)[0]

    def cohesiveness(self) -> Column[Measurement]:
        require_both_labels(self.cases)
        scorer = self.scorer
        return self.column("tocsin", self.cases, lambda case: cohesiveness.measure(case.essay, scorer, CancelToken()))

    def similarity(self) -> Column[float]:
        """Paper 1's regeneration score: of the text and its first rewrite."""
        cases = [case for case in self.cases if case.rewrites]
        _require(cases, "no_rewrites")
        scorer = self.scorer

        def mean(case: Case) -> float:
            return fmean(scorer.similarity(*(normalise(text)[0].text for text in pair)) for pair in case.rewrites)

        return self.column("simllm", cases, mean)

    def embeddings(self) -> Column[tuple[Floats, Floats]]:
        """Of each text's sentences, and its reference's. A shared reference is embedded once, and charged to each."""
        pairs = {case: (case.essay, case.reference) for case in self.cases if case.reference}
        _require(pairs, "no_references")

        def make() -> Column[tuple[Floats, Floats]]:
            embedder = self.tools.engine.models.embedder(self.language)
            essays = {essay.original: essay for pair in pairs.values() for essay in pair}
            values, seconds = self._timed("mpnet", list(essays.values()), partial(embed_sentences, embedder), True)
            rows = dict(zip(essays, values, strict=True))
            return Column(
                {c: (rows[own.original], rows[other.original]) for c, (own, other) in pairs.items()}, 2 * seconds
            )

        return self.once("mpnet", make)

    def _timed(
        self, name: str, items: Sequence[_Item], work: Callable[[_Item], _Value], threads: bool
    ) -> tuple[list[_Value], float]:
        """The first item is not timed, since it also loads the model."""
        values = [work(items[0])]
        start = time.process_time()
        for value in in_parallel(work, items[1:], CancelToken()) if threads else map(work, items[1:]):
            values.append(value)
            self.tools.progress(name, len(values), len(items))
        return values, (time.process_time() - start) / max(len(items) - 1, 1)


def _require(cases: Collection[Case], lack: str) -> None:
    if len({case.is_llm for case in cases}) < 2:
        raise AppError(lack)
    require_both_labels(cases)
