"""What the engine is compared with: the models in PyTorch, in full precision."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import torch
from huggingface_hub import snapshot_download
from transformers import AutoTokenizer, BartForConditionalGeneration

from detector_app.models.graphs import TorchRun, load_graphs
from detector_app.models.inference import Floats, Scorer
from detector_app.models.registry import BART
from detector_app.text.segments import words

_COPIES, _BLANKED = 10, 0.015


def original_tocsin() -> Callable[[str], float]:
    """Ma and Wang's cohesiveness: minus the mean BARTScore of the text given ten thinned copies."""
    tokenizer = AutoTokenizer.from_pretrained(BART.repository, revision=BART.revision)
    model = BartForConditionalGeneration.from_pretrained(BART.repository, revision=BART.revision).eval()

    def cohesiveness(text: str) -> float:
        random, split, copies = Random(0), text.split(), []
        for _ in range(_COPIES):
            blanked = set(random.sample(range(len(split)), int(len(split) * _BLANKED)))
            copies.append(" ".join("" if i in blanked else word for i, word in enumerate(split)))
        options = {"return_tensors": "pt", "padding": True, "truncation": True, "max_length": 1024}
        labels = tokenizer([text] * _COPIES, **options).input_ids
        with torch.no_grad():
            return float(model(**tokenizer(copies, **options), labels=labels).loss)

    return cohesiveness


def in_full_precision(scorer: Scorer) -> Scorer:
    spec = scorer.spec
    source = snapshot_download(spec.repository, revision=spec.revision, allow_patterns=["config.json", "*.safetensors"])
    return replace(scorer, run=TorchRun(load_graphs(spec.kind, Path(source))))


def one_at_a_time(scorer: Scorer, text: str) -> Floats:
    """Paper 1's drops, with a whole pass for each word."""
    spans = words(text)
    return np.concatenate([scorer.drops(text, spans, [number]) for number in range(len(spans))])
