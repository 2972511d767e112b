"""A quick regression test of the shipped verdict, on a fixed part of the texts that were set aside."""

import json

import pytest

from detector_app.cli.main import main
from detector_app.engine.check import Engine, Request
from detector_app.lab.dataset import load_dataset
from detector_app.lab.final_test import judge
from detector_app.lab.splits import FOLDS, HUMAN_SOURCES, TEST


@pytest.fixture(scope="module", params=["ko", "en"])
def dataset(request, corpus_folders):
    return load_dataset(corpus_folders, request.param)


def test_nothing_of_the_test_sources_or_prompts_is_trained_on(dataset):
    aside = {source for source, (fold, _) in HUMAN_SOURCES.items() if fold == TEST}
    assert not aside & {item.source for item in dataset.development}
    prompts = {item.record.group for item in dataset.test if item.is_current and item.source not in aside}
    assert not prompts & {item.record.group for item in dataset.development if item.is_llm}


def test_people_are_not_flagged_and_current_models_are(dataset, engine):
    def outcomes(wanted, count):
        return [verdict.outcome for _, verdict in judge(engine, list(filter(wanted, dataset.test))[:count])]

    sources = {item.source for item in dataset.test if not item.is_llm}
    people = [
        outcome
        for source in sources
        for outcome in outcomes(lambda item, source=source: item.source == source and not item.is_llm, 15)
    ]
    assert len(people) == 30
    assert people.count("likely_ai") <= 1
    assert people.count("no_signs") >= 26
    assert outcomes(lambda item: item.is_current, 20).count("likely_ai") >= 17


def test_train_and_calibrate_make_a_working_profile(corpus_folders, models, samples, tmp_path):
    """On a corpus of a few short texts from each fold."""
    development = load_dataset(corpus_folders, "ko")
    by_id = {item.record.id: item for item in development.development}
    consulted = [by_id[name] for name in development.consulted if name in by_id and by_id[name].record.prompt]
    chosen = [
        *[item for item in consulted if item.is_llm and not item.is_current][:6],
        *[item for item in consulted if not item.is_llm][:4],
    ]
    for fold in range(FOLDS):
        mirrors = [item for item in by_id.values() if item.fold == fold and item.record.mirror_of in by_id]
        for mirror in [item for item in mirrors if len(by_id[item.record.mirror_of].record.text) < 1200][:4]:
            chosen += [mirror, by_id[mirror.record.mirror_of]]
    fields = [{k: v for k, v in vars(item.record).items() if k != "essay"} for item in chosen]
    (tmp_path / "texts.jsonl").write_text("\n".join(map(json.dumps, fields)))
    (tmp_path / "endpoint").symlink_to(corpus_folders[1] / "endpoint")
    arguments = [str(tmp_path), "--trained", str(tmp_path / "out"), "--language", "ko"]
    assert main(["calibrate", *arguments]) == 1
    assert main(["train", *arguments]) == main(["calibrate", *arguments]) == 0
    assert Engine(models, tmp_path / "out").check(Request(samples["ko"])).verdict.score > 0
