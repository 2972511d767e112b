"""Each formula, through the installed ONNX models, against a plain PyTorch computation."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy.stats import spearmanr
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer
from transformers import AutoModelForMaskedLM, AutoTokenizer, BartForConditionalGeneration

from detector_app.cancel import CancelToken
from detector_app.llm.generate import Rewrite
from detector_app.models.registry import BART, KOBART, MPNET_ENGLISH, MPNET_MULTILINGUAL, XLMR
from detector_app.signals import cohesiveness, reference, regeneration
from detector_app.text.essay import prepare
from tests.servers import MENDED


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


def pretrained(loader, spec):
    return loader.from_pretrained(spec.repository, revision=spec.revision)


@pytest.fixture(scope="module")
def bart():
    return pretrained(AutoTokenizer, BART), pretrained(BartForConditionalGeneration, BART)


@pytest.fixture(scope="module")
def xlmr():
    return pretrained(AutoTokenizer, XLMR), pretrained(AutoModelForMaskedLM, XLMR)


def log_probabilities(model, source, target, start):
    logits = model(input_ids=torch.tensor([source]), decoder_input_ids=torch.tensor([start + target[:-1]])).logits[0]
    return logits[len(start) - 1 :].log_softmax(-1)[range(len(target)), target].numpy()


def bart_drops(model, words, groups, start, frame):
    """`words` are lists of token ids; the words of a group are deleted together."""
    target = [token for word in words for token in word]
    owners = np.array([i for i, word in enumerate(words) for _ in word])
    intact, drops = log_probabilities(model, frame(target), target, start), {}
    for group in groups:
        kept = [token for i, word in enumerate(words) if i not in group for token in word]
        loss = intact - log_probabilities(model, frame(kept), target, start)
        drops |= {i: loss[owners == i].sum() for i in group}
    return np.array([drops[i] for i in sorted(drops)])


def eighths(words):
    return [range(first, len(words), 8) for first in range(8)]


def our_drops(text, scorer):
    essay = prepare(text)
    essay = replace(essay, passages=essay.passages[:1])
    drops = cohesiveness.every_drop(essay, scorer, CancelToken(), lambda done, total: None)
    return essay.passages[0].text.split(), np.array([word.drop for word in drops.words])


def assert_close(ours, theirs):
    assert spearmanr(ours, theirs).statistic > 0.98
    assert np.abs(ours - theirs).mean() < 0.05 * np.abs(theirs).mean()


def test_bart_drops(models, samples, bart):
    tokenizer, model = bart
    words, ours = our_drops(samples["en"], models.load(BART))
    ids = [tokenizer.encode(" " * bool(i) + word, add_special_tokens=False) for i, word in enumerate(words)]
    assert_close(ours, bart_drops(model, ids, eighths(words), [2, 0], lambda tokens: [0, *tokens, 2]))


def test_kobart_drops_use_its_own_framing(models_with_kobart, kobart_source, samples):
    folder, model = kobart_source
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    words, ours = our_drops("㈜한빛의 ①번 " + samples["ko"], models_with_kobart.load(KOBART))
    theirs = bart_drops(model, [tokenizer.encode(word).ids for word in words], eighths(words), [1], list)
    assert spearmanr(ours, theirs).statistic > 0.95
    assert np.abs(ours - theirs).mean() < 0.15 * np.abs(theirs).mean()


def test_masked_word_drops(models, samples, xlmr):
    tokenizer, model = xlmr
    words, ours = our_drops(samples["ko"], models.load(XLMR))
    encoded = tokenizer(words, is_split_into_words=True, return_tensors="pt")
    ids, owners = encoded.input_ids[0], np.array([-1 if i is None else i for i in encoded.word_ids()])
    theirs = np.zeros(len(words))
    for group in eighths(words):
        masked = ids.masked_fill(torch.tensor(np.isin(owners, group)), tokenizer.mask_token_id)
        loss = torch.nn.functional.cross_entropy(model(masked[None]).logits[0], ids, reduction="none").numpy()
        theirs[group] = [loss[owners == i].sum() for i in group]
    assert_close(ours, theirs)


def test_regeneration_is_a_gap_of_bartscores(models, bart):
    tokenizer, model = bart
    source = MENDED["en"][0]
    first = source.replace("went to", "visited").replace("difficult", "hard").replace("very crowded", "packed")
    second = first.replace("finally", "eventually")

    def bartscore(given, wanted):
        return log_probabilities(model, tokenizer.encode(given), tokenizer.encode(wanted)[1:], [2, 0]).mean()

    ours = regeneration.measure([Rewrite(source, first, second)], models.load(BART), CancelToken())
    assert ours.mean.first == pytest.approx(bartscore(source, first), rel=0.1)
    assert ours.value == pytest.approx(bartscore(source, first) - bartscore(first, second), rel=0.1)
    assert ours.value < 0


def test_token_similarity_is_bertscore(models, xlmr):
    tokenizer, model = xlmr
    a, b = (
        torch.nn.functional.normalize(
            model.roberta(**tokenizer(text, return_tensors="pt"), output_hidden_states=True).hidden_states[7][0], dim=1
        )
        for text in MENDED["ko"][:2]
    )
    recall, precision = (a @ b.T).amax(1).mean(), (a @ b.T).amax(0).mean()
    expected = float(2 * recall * precision / (recall + precision))
    assert models.encoder().similarity(*MENDED["ko"][:2]) == pytest.approx(expected, abs=0.005)


@pytest.mark.parametrize(("language", "spec"), [("en", MPNET_ENGLISH), ("ko", MPNET_MULTILINGUAL)])
def test_reference_distance(models, samples, language, spec):
    model = SentenceTransformer(spec.repository, revision=spec.revision, device="cpu")
    essay, answer = prepare(samples[language]), MENDED[language][1]
    a, b = (
        model.encode(reference.sentences_of(text)[0], normalize_embeddings=True).mean(0)
        for text in (essay, prepare(answer))
    )
    ours = reference.measure(essay, answer, False, models.embedder(language), CancelToken())
    assert ours.value == pytest.approx(np.linalg.norm(a / np.linalg.norm(a) - b / np.linalg.norm(b)), abs=0.02)


def test_a_text_longer_than_the_window_is_read_whole(models):
    text = "😀🎉" * 200 + " end"
    spans = cohesiveness.words(text)
    drops = models.load(BART).drops(text, spans, [0, len(spans) - 1])
    assert (drops > 0).all()
