"""A language, a scorer and an endpoint's model come to count. The scorer is a tiny random BERT."""

import json
from itertools import count

import numpy as np
import pytest

import detector_app.cli.calibrate  # noqa: F401  So that `few_needed` reaches all that it uses.
from detector_app.cancel import CancelToken
from detector_app.engine.shelf import SUFFIX, load_named
from detector_app.models.deletions import plain
from detector_app.models.install import install_models, publish
from detector_app.models.installed import EXPORT_VERSION, Manifest, ModelFolder
from detector_app.models.registry import BARTPHO, KOBERT, MBERT, Kind
from detector_app.settings import Settings, save_settings
from detector_app.text import segments
from detector_app.text.essay import prepare
from tests.servers import competent, echoing


def tiny(architecture):
    import torch
    import transformers

    encoder = {"hidden_size": 32, "num_hidden_layers": 8, "num_attention_heads": 2, "intermediate_size": 32}
    sizes = {
        "distilbert": {"dim": 32, "n_layers": 3, "n_heads": 2, "hidden_dim": 32},
        "mbart": {"d_model": 32, "encoder_layers": 1, "decoder_layers": 1, "scale_embedding": True},
    }.get(architecture, encoder)
    config = transformers.AutoConfig.for_model(architecture, vocab_size=600, initializer_range=0.1, **sizes)
    torch.manual_seed(0)
    kind = transformers.AutoModelForSeq2SeqLM if architecture == "mbart" else transformers.AutoModelForMaskedLM
    return kind.from_config(config).eval()


@pytest.mark.parametrize("architecture", ["bert", "distilbert", "camembert", "mbart"])
def test_the_graphs_compute_what_each_scorers_architecture_does(architecture, tmp_path):
    import torch

    from detector_app.models.graphs import load_graphs

    model, ids, positions = tiny(architecture), torch.arange(10, 22), torch.tensor([2, 7])
    model.save_pretrained(tmp_path)
    with torch.no_grad():
        if architecture == "mbart":
            layout = map(torch.from_numpy, plain(ids.numpy(), ids.numpy() + 1).arrays())
            actual = load_graphs(Kind.BART, tmp_path)["score"](positions, ids[positions], *layout)
            logits = model(input_ids=ids[None], decoder_input_ids=ids[None] + 1).logits
        else:
            graphs = load_graphs(Kind.ENCODER, tmp_path)
            actual = graphs["upper"](graphs["lower"](ids), positions, ids[positions])
            logits = model(input_ids=ids[None]).logits
    np.testing.assert_allclose(actual, logits[0].log_softmax(-1)[positions, ids[positions]], atol=1e-4)


@pytest.fixture(scope="module")
def bert_source(tmp_path_factory, samples):
    """With multilingual BERT's special ids."""
    from tokenizers import Tokenizer, models, pre_tokenizers, trainers

    folder, tokenizer = tmp_path_factory.mktemp("bert"), Tokenizer(models.WordPiece(unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    special = [*(f"[unused{n}]" for n in range(100)), "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
    tokenizer.train_from_iterator([samples["en"]], trainers.WordPieceTrainer(vocab_size=600, special_tokens=special))
    tokenizer.save(str(folder / "tokenizer.json"))
    tiny("bert").save_pretrained(folder)
    return folder


@pytest.fixture(scope="module")
def with_bert(tmp_path_factory, models, bert_source):
    from detector_app.models.export import export

    def fill(staging):
        error = export(MBERT, bert_source, staging)
        return Manifest(
            weights_sha256="b" * 64, export_version=EXPORT_VERSION, revision=None, export_error=error, file_sizes={}
        )

    folder = ModelFolder(tmp_path_factory.mktemp("모델"))
    for path in models.root.iterdir():
        if not path.name.startswith((MBERT.key, "install", "downloads")):
            (folder.root / path.name).symlink_to(path)
    publish(folder, MBERT, fill)
    return folder


def test_another_models_tokenizer_is_refused(bert_source, tmp_path):
    from detector_app.models.export import export

    with pytest.raises(ValueError, match="mask"):
        export(KOBERT, bert_source, tmp_path)


def test_a_scorer_without_a_tokenizer_json_says_so(tmp_path):
    (error,) = install_models(ModelFolder(tmp_path), CancelToken(), lambda step: None, [BARTPHO])
    assert (error.code, error.detail) == ("no_tokenizer_json", "BARTpho")


@pytest.fixture(scope="module")
def texts(records):
    """Ten short Indonesian texts by people, and ten by a model."""

    def openings(label):
        for record in records.values():
            if record.id.startswith("id_m4_news") and record.label == label:
                text = " ".join(record.text.split())
                opening = next((text[: s.end] for s in segments.sentences(text) if text[: s.end].count(" ") > 102), "")
                if 100 <= prepare(opening).length <= 115:
                    yield opening

    return {label: [text for _, text in zip(range(10), openings(label), strict=False)] for label in ("human", "llm")}


@pytest.fixture
def essays(tmp_path, texts, with_bert, opened, run, scripted_server, monkeypatch):
    monkeypatch.setenv("ESSAYLENS_MODELS", str(with_bert.root))
    opened[with_bert.root] = with_bert
    monkeypatch.setenv("ESSAYLENS_ENDPOINT", scripted_server.endpoint.base_url)
    monkeypatch.setenv("ESSAYLENS_ENDPOINT_MODEL", scripted_server.endpoint.model)
    save_settings(Settings(language="en", scorers={"id": MBERT.key}))
    lines = (
        json.dumps({"id": n, "text": f"{text} Tulis ke siswa{n}@sekolah.example."})
        for n, text in enumerate(texts["human"][:9])
    )
    (tmp_path / "kelas.jsonl").write_text("\n".join(lines))
    return tmp_path / "kelas.jsonl"


def test_too_few_essays_send_nothing_and_make_no_profile(run, essays, scripted_server):
    status, output, _ = run("calibrate", essays, "--name", "kelas", "--use-endpoint")
    assert (status, scripted_server.requests) == (1, [])
    assert "199 different essays in one language, 190 more" in output


def test_a_weak_endpoint_gets_no_essay(run, essays, scripted_server, few_needed):
    scripted_server.handler = echoing
    status, output, _ = run("calibrate", essays, "--name", "kelas", "--use-endpoint")
    assert (status, len(scripted_server.requests), "did not mend" in output) == (1, 3, True)


def test_an_endpoint_fits_a_new_language(
    run, scan, essays, texts, scripted_server, few_needed, home, models, monkeypatch
):
    numbers = count()

    def writing(request):
        """Answers each assignment with another of the corpus's model-written texts."""
        if request.task == "assignment":
            return f"Tulislah berita nomor {next(numbers) % 10}"
        return texts["llm"][int(request.text[-1])] if request.task == "reference" else competent(request)

    scripted_server.handler = writing
    unseen = essays.with_name("baru.txt")
    unseen.write_text(texts["llm"][9])
    (before,) = scan(unseen)
    assert (before["verdict"], before["signals"]["cohesiveness"]["counted"]) == ("not_assessed", False)

    preview = run("calibrate", essays, "--name", "kelas", "--preview")[1]
    assert not scripted_server.requests
    status, output, _ = run("calibrate", essays, "--name", "kelas", "--use-endpoint")
    assert (status, "9 counterparts" in output, "counts in full" in output) == (0, True, True)
    promised = int(preview.rpartition("about ")[2].split()[0])
    assert 0.7 * promised <= len(scripted_server.requests) <= 1.1 * promised
    assert "sekolah.example" not in preview + " ".join(request.text for request in scripted_server.requests)

    (after,) = scan(unseen, "--profile", "kelas", "--use-endpoint")
    assert (after["profile"], after["error_rate"]["people"]) == ("kelas", 9)
    assert [signal["reason"] for signal in after["signals"].values()] == [None] * 4
    assert after["signals"]["cohesiveness"]["model"] == MBERT.name
    assert after["signals"]["style"]["contribution"] > 0
    assert load_named("kelas").parts[0].profile.endpoint == "scripted-model (localhost)"

    stored = (home / "profiles" / f"kelas{SUFFIX}").read_text().lower()
    words = {word.lower() for text in texts["human"] for word in text.split() if len(word) > 6 and word.isalpha()}
    assert not [word for word in words if word in stored]

    monkeypatch.setenv("ESSAYLENS_MODELS", str(models.root))
    status, _, notices = run("scan", unseen, "--profile", "kelas")
    assert (status, f"scorer {MBERT.name}" in notices) == (1, True)
