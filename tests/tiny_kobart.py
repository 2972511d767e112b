"""A tiny random model with KoBART's special ids, tokenizer type and file layout."""

import pytest

from detector_app.cancel import CancelToken
from detector_app.models.install import install_from_folder
from detector_app.models.installed import ModelFolder
from detector_app.models.registry import KOBART


def save_tiny_kobart(folder, text, bare=False):
    """`bare` saves it as base-v2 may be: safetensors of a `BartModel`. Otherwise as a `pytorch_model.bin`."""
    import torch
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, trainers
    from transformers import BartConfig, BartForConditionalGeneration

    tokenizer = Tokenizer(models.BPE(unk_token="<unk>"))
    tokenizer.normalizer = normalizers.NFKC()
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    special = ["<s>", "</s>", "<usr>", "<pad>", "<sys>", "<unk>", "<mask>"]
    tokenizer.train_from_iterator([text], trainers.BpeTrainer(vocab_size=400, special_tokens=special))
    sizes = {
        f"{part}_{name}": value
        for part in ("encoder", "decoder")
        for name, value in (("layers", 1), ("attention_heads", 4), ("ffn_dim", 64))
    }
    ids = {"bos_token_id": 0, "eos_token_id": 1, "pad_token_id": 3, "decoder_start_token_id": 2}
    config = BartConfig(vocab_size=400, d_model=64, max_position_embeddings=1026, init_std=0.1, **sizes, **ids)
    torch.manual_seed(0)
    model = BartForConditionalGeneration(config).eval()
    with torch.no_grad():  # A random decoder would hardly look at its source.
        model.model.decoder.layers[0].encoder_attn.out_proj.weight *= 20
    if bare:
        model.model.save_pretrained(folder)
    else:
        config.save_pretrained(folder)
        torch.save(model.state_dict(), folder / "pytorch_model.bin")
    tokenizer.save(str(folder / "tokenizer.json"))
    return model


@pytest.fixture(scope="session")
def kobart_source(tmp_path_factory, samples):
    folder = tmp_path_factory.mktemp("김선생의 모델")
    return folder, save_tiny_kobart(folder, samples["ko"])


@pytest.fixture(scope="session")
def models_with_kobart(tmp_path_factory, models, kobart_source):
    folder = ModelFolder(tmp_path_factory.mktemp("모델"))
    for path in models.root.iterdir():
        if not path.name.startswith(("kobart", "install", "downloads")):
            (folder.root / path.name).symlink_to(path)
    install_from_folder(folder, KOBART, kobart_source[0], CancelToken(), lambda step: None)
    return folder
