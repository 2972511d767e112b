"""The PyTorch modules that are exported.

Every graph reads one unpadded sequence, so that a passage's result never depends on its neighbours.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from transformers import AutoModelForMaskedLM, AutoModelForSeq2SeqLM

from detector_app.models.inference import Floats
from detector_app.models.registry import Kind

LOWER_LAYERS = 7
"""An encoder is cut here. The style signal needs only the lower part."""


def _log_probabilities(logits: Tensor, targets: Tensor) -> Tensor:
    return logits.log_softmax(-1).gather(1, targets[:, None])[:, 0]


def _bias(sight: Tensor) -> Tensor:
    return (~sight).float()[None, None] * -1e9


def _through(stack: Any, ids: Tensor, positions: Tensor, *context: Tensor) -> Tensor:
    """BART's encoder or decoder. Its own `forward` takes no positions."""
    states = stack.layernorm_embedding(
        stack.embed_tokens(ids[None]) + stack.embed_positions(ids, position_ids=positions)
    )
    for layer in stack.layers:
        states = layer(states, *context)
    closed: Tensor = getattr(stack, "layer_norm", nn.Identity())(states)  # Only mBART has one.
    return closed


class Seq2Seq(nn.Module):
    """The log-probability of `targets` at `rows` of the decoder. The other inputs are a `deletions.Layout`."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, rows: Tensor, targets: Tensor, *layout: Tensor) -> Tensor:
        source, source_positions, source_sight, decoder, decoder_positions, decoder_sight, cross_sight = layout
        bart = self.model.model
        encoded = _through(bart.encoder, source, source_positions, _bias(source_sight))
        states = _through(bart.decoder, decoder, decoder_positions, _bias(decoder_sight), encoded, _bias(cross_sight))
        return _log_probabilities(self.model.lm_head(states[0][rows]) + self.model.final_logits_bias, targets)


def _layers(model: Any) -> Any:
    base = model.base_model
    return (base.transformer if model.config.model_type == "distilbert" else base.encoder).layer


def _masked_word_head(model: Any) -> Any:
    if model.config.model_type == "distilbert":
        return nn.Sequential(model.vocab_transform, model.activation, model.vocab_layer_norm, model.vocab_projector)
    return model.cls if model.config.model_type == "bert" else model.lm_head


class Lower(nn.Module):
    """The token states after an encoder's lower layers."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.embeddings = model.base_model.embeddings
        self.layers = _layers(model)[:LOWER_LAYERS]

    def forward(self, ids: Tensor) -> Tensor:
        states: Tensor = self.embeddings(input_ids=ids[None])
        for layer in self.layers:
            states = layer(states)
        return states[0]


class Upper(nn.Module):
    """The rest of an encoder: the log-probability of `targets` at the masked `positions`."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.layers = _layers(model)[LOWER_LAYERS:]
        self.head = _masked_word_head(model)

    def forward(self, states: Tensor, positions: Tensor, targets: Tensor) -> Tensor:
        states = states[None]
        for layer in self.layers:
            states = layer(states)
        return _log_probabilities(self.head(states[0][positions]), targets)


class MeanPooled(nn.Module):
    """A sentence embedding."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, ids: Tensor) -> Tensor:
        mean: Tensor = self.model(input_ids=ids[None]).last_hidden_state[0].mean(0)
        return mean


def load_graphs(kind: Kind, folder: Path) -> dict[str, nn.Module]:
    options = {"attn_implementation": "eager", "dtype": torch.float32}
    if kind is Kind.EMBEDDER:
        from sentence_transformers import SentenceTransformer

        embedder = SentenceTransformer(str(folder), device="cpu", model_kwargs=options)
        return {"embed": MeanPooled(embedder[0].auto_model).eval()}
    loader = AutoModelForSeq2SeqLM if kind is Kind.BART else AutoModelForMaskedLM
    model, report = loader.from_pretrained(folder, output_loading_info=True, **options)
    if missing := set(report["missing_keys"]) - {"final_logits_bias"}:
        raise ValueError(f"{len(missing)} weights are missing")
    if kind is Kind.BART:
        return {"score": Seq2Seq(model).eval()}
    return {"lower": Lower(model).eval(), "upper": Upper(model).eval()}


@dataclass(frozen=True)
class TorchRun:
    """Runs the graphs as they are, in place of their exports."""

    graphs: dict[str, nn.Module]

    def __call__(self, graph: str, *arrays: Any) -> Floats:
        with torch.no_grad():
            output: Floats = self.graphs[graph](*map(torch.from_numpy, arrays)).numpy()
        return output
