import json
from collections import defaultdict
from dataclasses import asdict, replace
from functools import partial

import pytest

from detector_app.cli.main import main
from detector_app.errors import AppError
from detector_app.lab.corpus import CURRENT_MODEL, Record
from detector_app.lab.metric import study
from detector_app.lab.metric.scoring import Embedded
from detector_app.lab.metric.settings import settings
from detector_app.signals.metric import Card, card_path, load_metric, metric_folder
from detector_app.signals.reference import sentences_of


def test_the_command_prints_the_tables_and_writes_networks_that_run(tmp_path, records, models, monkeypatch, capsys):
    """On the openings of a few texts on each prompt."""
    same, other = settings(records, "ko", set())
    trials = [*same.validation, *same.test, *other.validation, *other.test[:4]]
    kinds = defaultdict(dict)
    for record in [*other.training, *(r for trial in trials for r in (trial.text, trial.reference))]:
        kinds[record.group, record.label, record.generator == CURRENT_MODEL][record.id] = record
    kept = [record for own in kinds.values() for record in list(own.values())[:2]]
    openings = [replace(r, text=sentences_of(r.essay)[0][0], mirror_of=None) for r in kept]
    lines = [json.dumps(asdict(record)) for record in openings if record.essay.passages]
    (tmp_path / "few.jsonl").write_text("\n".join(lines), "utf-8")
    monkeypatch.setattr(study, "train_metric", partial(study.train_metric, steps=2))

    assert main(["train-metric", str(tmp_path), "--trained", str(tmp_path), "--language", "ko"]) == 0
    printed, embedder = capsys.readouterr().out, models.embedder("ko")
    row = next(line for line in printed.splitlines() if line.startswith("| Same corpus: ko_katfish_essay"))
    assert row.count("(") == 5
    folder = metric_folder(tmp_path, "ko", embedder)
    card = Card.model_validate_json(card_path(folder).read_bytes())
    assert {path.stem for path in folder.glob("*.onnx")} == {"fulltext", card.network}
    assert f"every other corpus: {'yes' if card.beats_mpnet else 'no'}" in printed
    first, second = (embedder.embed(text)[None] for text in ("오늘은 비가 온다.", "기술은 사회를 바꾼다."))
    distance = load_metric(folder, "fulltext")
    assert distance(first, first) == 0 < distance(first, second)


def test_a_text_with_no_prose_is_named(models):
    with pytest.raises(AppError, match="blank/1"):
        Embedded([Record("blank/1", " ", "human", "ko")], models.embedder("ko"))
