import pytest

from detector_app.errors import AppError
from detector_app.lab.edits import read_consulted
from detector_app.lab.metric.settings import endpoint_trials, settings
from detector_app.lab.splits import HUMAN_SOURCES, TEST, source_of


@pytest.fixture(scope="module")
def consulted(corpus_folders):
    return read_consulted(corpus_folders)


def texts_of(trials):
    return [record for trial in trials for record in (trial.text, trial.reference)]


@pytest.mark.parametrize(("language", "count"), [("en", 4), ("ko", 2)])
def test_the_parts_are_balanced_and_share_no_prompt_or_text(records, consulted, language, count):
    found = settings(records, language, consulted.keys())
    assert len(found) == count
    for setting in found:
        parts = setting.training, texts_of(setting.validation), texts_of(setting.test)
        for name in ("group", "text"):
            own = [{getattr(record, name) for record in part} for part in parts]
            assert len(set.union(*own)) == sum(map(len, own))
        for trials in (setting.validation, setting.test):
            assert [trial.text.label for trial in trials] == ["human", "llm"] * (len(trials) // 2)
            for trial in trials:
                assert trial.reference.label == "llm" and trial.reference.group == trial.text.group
                assert trial.reference.text != trial.text.text


def test_a_paraphrase_is_never_compared_with_its_own_original(records):
    paraphrases = settings(records, "en", set())[1].test[1::2]
    assert {trial.text.attack for trial in paraphrases} == {"dipper"}
    assert all(trial.text.generator != trial.reference.generator for trial in paraphrases)


@pytest.mark.parametrize("language", ["en", "ko"])
def test_the_final_tests_sources_and_the_calibrating_texts_are_kept_out(records, consulted, language):
    found = settings(records, language, consulted.keys())
    training = [record for setting in found for record in setting.training]
    trials = [*(t for s in found for t in s.validation + s.test), *endpoint_trials(records, language, consulted)]
    sources = {source_of(records.get(record.mirror_of, record)) for record in training + texts_of(trials)}
    assert not sources & {source for source, (fold, _) in HUMAN_SOURCES.items() if fold == TEST}
    assert not {record.id for record in training} & consulted.keys()


def test_a_corpus_without_the_sources_is_refused():
    with pytest.raises(AppError, match="ko_katfish_essay, ko_aihub_essay"):
        settings({}, "ko", set())
