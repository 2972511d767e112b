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
from detector_app.lab.originals import in_full_precision
from detector_app.llm.generate import Rewrite
from detector_app.models import deletions
from detector_app.models.graphs import TorchRun, load_graphs
from detector_app.models.registry import BART, KOBART, MPNET_ENGLISH, MPNET_MULTILINGUAL, XLMR, Kind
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


def first_passage(text):
    return prepare(text).passages[0].text


def together(scorer, text, group):
    return scorer.drops(text, cohesiveness.words(text), group)


def every_drop(text, scorer):
    drops = cohesiveness.every_drop(prepare(text), scorer, CancelToken(), lambda done, total: None)
    return np.array([word.drop for word in drops.words])


def assert_close(ours, theirs):
    assert spearmanr(ours, theirs).statistic > 0.98
    assert np.abs(ours - theirs).mean() < 0.05 * np.abs(theirs).mean()


def test_bart_drops(models, samples, bart):
    (tokenizer, model), scorer, text = bart, models.load(BART), first_passage(samples["en"])
    ids = [tokenizer.encode(" " * bool(i) + word, add_special_tokens=False) for i, word in enumerate(text.split())]

    def theirs(groups):
        return bart_drops(model, ids, groups, [2, 0], lambda tokens: [0, *tokens, 2])

    for first in (0, 3):
        group = range(first, len(ids), 8)
        np.testing.assert_allclose(together(scorer, text, group), theirs([group]), atol=1, rtol=0.1)
    ours, singly = every_drop(text, scorer), theirs([[i] for i in range(len(ids))])
    assert spearmanr(ours, singly).statistic > 0.85
    assert np.abs(ours - singly).mean() < 0.2 * singly.mean()
    assert_close(ours, every_drop(text, in_full_precision(scorer)))


def test_kobart_drops_use_its_own_framing(models_with_kobart, kobart_source, samples):
    (folder, model), text = kobart_source, first_passage("㈜한빛의 ①번 " + samples["ko"])
    tokenizer, scorer = Tokenizer.from_file(str(folder / "tokenizer.json")), models_with_kobart.load(KOBART)
    ids = [tokenizer.encode(word).ids for word in text.split()]
    group = range(0, len(ids), 2)
    ours, theirs = together(scorer, text, group), bart_drops(model, ids, [group], [1], list)
    assert spearmanr(ours, theirs).statistic > 0.95
    assert np.abs(ours - theirs).mean() < 0.15 * np.abs(theirs).mean()


@pytest.mark.parametrize("spec", [BART, KOBART])
def test_a_branch_that_covers_the_text_is_a_true_deletion(spec, kobart_source, models_with_kobart, monkeypatch):
    """The decoder's intact prefix still differs, except for the first word, which has none."""
    monkeypatch.setattr(deletions, "_BEFORE", 99)
    monkeypatch.setattr(deletions, "_AFTER", 99)
    tokens = replace(spec.tokens, decoder_start=spec.tokens.decoder_start[:1])
    scorer = replace(
        models_with_kobart.load(KOBART),
        spec=replace(KOBART, tokens=tokens),
        run=TorchRun(load_graphs(Kind.BART, kobart_source[0])),
    )
    text = "도서관에서는 누구나 조용히 책을 읽는다."
    assert every_drop(text, scorer)[0] == pytest.approx(together(scorer, text, [0])[0], abs=1e-4)


def test_masked_word_drops(models, samples, xlmr):
    (tokenizer, model), text = xlmr, first_passage(samples["ko"])
    encoded = tokenizer(text.split(), is_split_into_words=True, return_tensors="pt")
    ids, owners = encoded.input_ids[0], np.array([-1 if i is None else i for i in encoded.word_ids()])
    theirs = np.zeros(len(text.split()))
    for group in (range(first, len(theirs), 3) for first in range(3)):
        masked = ids.masked_fill(torch.tensor(np.isin(owners, group)), tokenizer.mask_token_id)
        loss = torch.nn.functional.cross_entropy(model(masked[None]).logits[0], ids, reduction="none").numpy()
        theirs[group] = [loss[owners == i].sum() for i in group]
    assert_close(every_drop(text, models.load(XLMR)), theirs)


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
    text = "😀🎉" * 80 + " end"
    spans, scorer = cohesiveness.words(text), models.load(BART)
    assert (scorer.drops(text, spans, [0, len(spans) - 1]) > 0).all()
    assert (scorer.lone_drops(text, spans, 0) > 0).all()
