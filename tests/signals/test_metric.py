import shutil
from dataclasses import replace

import pytest

from detector_app.cancel import CancelToken
from detector_app.paths import resource
from detector_app.signals import reference
from detector_app.signals.metric import Card, card_path, graph_path, load_metric, metric_folder, winning_metric
from detector_app.text.essay import prepare


def test_the_shipped_networks_fit_ten_megabytes():
    assert 0 < sum(path.stat().st_size for path in resource("metric").glob("*/*")) < 10_000_000


@pytest.mark.parametrize("language", ["ko", "en"])
def test_the_full_text_network_measures_under_a_key_of_its_own(models, samples, language):
    embedder = models.embedder(language)
    metric = load_metric(metric_folder(resource(), language, embedder), "fulltext")
    first, *_, last = (passage.text for passage in prepare(samples[language]).passages)

    def measure(answer, metric):
        return reference.measure(prepare(first), answer, False, embedder, CancelToken(), metric)

    raw, trained = measure(last, None), measure(last, metric)
    assert measure(first, metric).value == 0 < trained.value != pytest.approx(raw.value)
    assert trained.closest == raw.closest
    assert reference.if_calibrated(metric, embedder, {trained.key}.__contains__) is metric
    assert reference.if_calibrated(metric, embedder, {raw.key}.__contains__) is None


@pytest.mark.parametrize("beats_mpnet", [True, False])
def test_a_network_is_offered_only_if_it_won_and_only_to_its_embedder(models, tmp_path, beats_mpnet):
    embedder = models.embedder("en")
    folder = metric_folder(tmp_path, "en", embedder)
    folder.mkdir(parents=True)
    shutil.copy(graph_path(metric_folder(resource(), "en", embedder), "fulltext"), folder)
    card_path(folder).write_text(Card(network="fulltext", loss="triplet", beats_mpnet=beats_mpnet).model_dump_json())
    assert bool(winning_metric(tmp_path, "en", embedder)) == beats_mpnet
    assert winning_metric(tmp_path, "en", replace(embedder, fingerprint="other")) is None
