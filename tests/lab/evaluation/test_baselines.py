"""With the smallest real model of each kind."""

import pytest
import torch
from transformers import AutoModelForCausalLM

from detector_app.errors import AppError
from detector_app.lab.evaluation import language_model
from detector_app.lab.evaluation.detectgpt import DetectGpt, perturbation_discrepancy
from detector_app.lab.evaluation.language_model import STATISTICS, LanguageModel, Predictions
from detector_app.lab.evaluation.pretrained import load_pretrained
from detector_app.lab.evaluation.roberta import Classifier
from tests.servers import REAL_MODEL

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
FLUENT = "The children walked to school in the morning and came home in the afternoon."
JUMBLED = "Afternoon to came the in walked home and morning the school children in the."


@pytest.fixture(scope="module")
def model():
    return LanguageModel(REAL_MODEL)


def test_the_formulas():
    tokens = Predictions(*torch.tensor([[-1.0, -3], [0, 2], [-2, -5], [1, 3]]))
    values = {name: statistic(tokens) for name, statistic in STATISTICS.items()}
    assert values == {"likelihood": -2, "logrank": -1, "entropy": -3.5, "lrr": 2, "fast-detectgpt": 1.5}
    assert perturbation_discrepancy(-1, [-2, -3, -4]) == 2


def test_predictions_agree_with_the_library(model):
    tokenizer, plain = load_pretrained(AutoModelForCausalLM, REAL_MODEL)
    ids = torch.tensor([[tokenizer.bos_token_id, *tokenizer(FLUENT).input_ids]])
    with torch.no_grad():
        output = plain(ids, labels=ids)
    drawn, own = torch.distributions.Categorical(logits=output.logits[0, :-1]), model.predictions(FLUENT)
    assert language_model.likelihood(own) == pytest.approx(-output.loss.item(), abs=1e-3)
    assert language_model.entropy(own) == pytest.approx(-drawn.entropy().mean().item(), abs=1e-2)
    assert torch.equal(own.log_rank == 0, drawn.logits.argmax(1) == ids[0, 1:])
    jumbled = model.predictions(JUMBLED)
    assert all(statistic(own) > statistic(jumbled) for statistic in STATISTICS.values())


def test_detectgpt_rewords_a_little_and_finds_the_fluent_text_at_a_peak(model):
    detector, words = DetectGpt(model), FLUENT.split()
    perturbed = detector.perturbations(words)
    assert perturbed == detector.perturbations(words) and len(set(perturbed)) > 4
    assert all("<" not in text and len(set(words) - set(text.split())) <= 2 for text in perturbed)
    assert detector.score(FLUENT) > max(detector.score(JUMBLED), 0)


def test_the_classifier_learns():
    classifier = Classifier(ENCODER)
    classifier.train([f"We counted {n} sheep." for n in range(20)], [f"Profits rose {n} percent." for n in range(20)])
    assert classifier.score("We counted many sheep.") < 0 < classifier.score("Profits rose a few percent.")


def test_an_encoder_is_no_language_model():
    with pytest.raises(AppError, match="not_causal"):
        LanguageModel(ENCODER)


def test_a_folder_without_a_model_is_a_reason(tmp_path):
    with pytest.raises(AppError, match="baseline_unavailable"):
        LanguageModel(str(tmp_path))
