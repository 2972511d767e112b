"""The baselines' models, fetched from the Hugging Face hub on first use."""

from typing import Any

import torch
import transformers

from detector_app.errors import AppError

GPT2, T5, ROBERTA = "openai-community/gpt2", "google-t5/t5-small", "FacebookAI/roberta-base"


def load_pretrained(kind: Any, name: str) -> tuple[Any, Any]:
    """The tokenizer, and the model of the `Auto` class `kind`. The network is used only if they are not at hand."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    for local in (True, False):
        options = {"local_files_only": local, "trust_remote_code": False}
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
            if len(tokenizer) > 2 * len(tokenizer.all_special_ids):  # With its files absent, it is built empty.
                return tokenizer, kind.from_pretrained(name, dtype=torch.float32, **options).eval()
        except Exception:  # The hub's, the network's and the loaders' errors share no narrower base.
            continue
    raise AppError("baseline_unavailable", name)


def token_ids(tokenizer: Any, text: str) -> list[int]:
    """A text's own `<mask>` or `</s>` is plain characters."""
    return list(tokenizer(text, add_special_tokens=False, split_special_tokens=True).input_ids)
