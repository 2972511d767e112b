"""Runs paper 2's experiments for one language, and exports the best network."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from pathlib import Path
from statistics import fmean

from detector_app.files import write_atomically
from detector_app.lab.corpus import Record
from detector_app.lab.edits import Consulted
from detector_app.lab.metric.export import to_onnx
from detector_app.lab.metric.networks import NETWORKS
from detector_app.lab.metric.scoring import Distance, Embedded, Figures
from detector_app.lab.metric.settings import Setting, Trial, endpoint_trials, settings
from detector_app.lab.metric.training import LOSSES, Text, TrainedMetric, train_metric
from detector_app.lab.tables import line, table
from detector_app.models.inference import Embedder
from detector_app.signals.metric import Card, card_path, graph_path, load_metric, metric_folder
from detector_app.signals.reference import mpnet_distance


@dataclass(frozen=True)
class Method:
    network: str
    loss: str

    def __str__(self) -> str:
        return f"{self.network}, {self.loss}"


METHODS = tuple(Method(*pair) for pair in product(NETWORKS, LOSSES))


class Study:
    def __init__(
        self, records: Mapping[str, Record], consulted: Mapping[str, Consulted], language: str, embedder: Embedder
    ) -> None:
        self._language, self._embedder = language, embedder
        self._settings = settings(records, language, consulted.keys())
        self._others = [setting for setting in self._settings if setting.other_corpus]
        self._endpoint = endpoint_trials(records, language, consulted)
        trials = [*(trial for s in self._settings for trial in s.validation + s.test), *self._endpoint]
        training = [record for setting in self._settings for record in setting.training]
        self._embedded = Embedded([*training, *(r for t in trials for r in (t.text, t.reference))], embedder)
        self._trained = cache(self._train)
        self._figures = cache(self._measure)

    def experiments(self) -> Iterator[str]:
        """Markdown."""

        def row(setting: Setting) -> str:
            found = [self._embedded.figures(mpnet_distance, setting), *(self._figures(m, setting) for m in METHODS)]
            sizes = f"{len(setting.training)}, {len(setting.validation)}, {len(setting.test)}"
            return line(setting.name, sizes, *(f"{own.f1:.3f} ({own.auc:.3f})" for own in found))

        columns = ("Setting", "Training, validation, test", "Raw MPNet", *map(str, METHODS))
        yield from table(f"F1 (AUC), {self._language}", columns, map(row, self._settings))

    def ship(self, trained: Path) -> Iterator[str]:
        """Writes the best network in validation, and the best full-text one. Markdown, of the former as exported."""
        folder = metric_folder(trained, self._language, self._embedder)
        ranked = sorted(METHODS, key=lambda m: -fmean(self._figures(m, s).validation_auc for s in self._others))
        best, full_text = ranked[0], next(method for method in ranked if method.network == "fulltext")
        pairs = self._embedded.pairs(self._others[0].validation)
        graphs = {m.network: to_onnx(self._trained(m, self._others[0].training), pairs) for m in (best, full_text)}
        card_path(folder).unlink(missing_ok=True)  # Written last, so that it never describes other weights.
        for network in NETWORKS:
            if network in graphs:
                write_atomically(graph_path(folder, network), graphs[network][0])
            else:
                graph_path(folder, network).unlink(missing_ok=True)
        metric = load_metric(folder, best.network)
        others = {setting.name: self._aucs(metric, setting.test) for setting in self._others}
        card = Card(network=best.network, loss=best.loss, beats_mpnet=all(ours > raw for raw, ours in others.values()))
        write_atomically(card_path(folder), card.model_dump_json().encode() + b"\n")
        if self._endpoint:
            others[f"Inferred assignment, {len(self._endpoint)} texts"] = self._aucs(metric, self._endpoint)
        lines = [line(name, *(f"{auc:.3f}" for auc in aucs)) for name, aucs in others.items()]
        yield from table(f"AUC as exported, {self._language}", ("Texts", "Raw MPNet", str(best)), lines)
        yield f"\nLargest difference from PyTorch: {max(error for _, error in graphs.values()):.0e}."
        yield f"Beats raw MPNet on every other corpus: {'yes' if card.beats_mpnet else 'no'}."

    def _train(self, method: Method, records: tuple[Record, ...]) -> TrainedMetric:
        texts = [Text(self._embedded[record], record.label == "llm", str(record.group)) for record in records]
        return train_metric(texts, method.network, method.loss)

    def _measure(self, method: Method, setting: Setting) -> Figures:
        return self._embedded.figures(self._trained(method, setting.training), setting)

    def _aucs(self, metric: Distance, trials: Sequence[Trial]) -> tuple[float, float]:
        return self._embedded.auc(mpnet_distance, trials), self._embedded.auc(metric, trials)
