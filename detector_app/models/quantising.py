"""The 8-bit form of a graph's linear layers and vocabulary tables."""

from typing import Any

import torch
from torch import Tensor, nn

_OUTLIERS = 16
_WEIGHT_RANGE = 63  # Seven bits: with eight, sums saturate on processors without VNNI.


class _IntegerProduct(torch.autograd.Function):
    """Stands for ONNX Runtime's 8-bit product while the graph is traced."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, weight: Tensor, scale: Tensor) -> Tensor:
        return x @ weight.float() * scale

    @staticmethod
    def symbolic(graph: Any, x: Any, weight: Any, scale: Any) -> Any:
        sizes = [None] * (x.type().dim() - 1) + weight.type().sizes()[1:]
        product = graph.op("com.microsoft::DynamicQuantizeMatMul", x, weight, scale)
        return product.setType(x.type().with_sizes(sizes))


def _rounded(weight: Tensor, limit: int) -> tuple[Tensor, Tensor]:
    scale = weight.abs().amax(1, keepdim=True).clamp(min=1e-12) / limit
    return (weight / scale).round().to(torch.int8), scale


class QuantisedLinear(nn.Module):
    """A linear layer in 8 bits, fitted to `seen` inputs.

    Plain dynamic quantisation ruins the scores, because a few input channels are far larger than the rest.
    Those stay in floating point; the others are centred and evened out as in SmoothQuant.
    """

    def __init__(self, linear: nn.Linear, seen: Tensor) -> None:
        super().__init__()
        weight, centre = linear.weight.detach(), seen.mean(0)
        spread = (seen - centre).abs().amax(0)
        outliers = (spread * weight.norm(dim=0)).topk(min(_OUTLIERS, len(spread) // 4)).indices
        smoothing = (spread.clamp(min=spread.median() + 1e-6) / weight.abs().amax(0).clamp(min=1e-6)).sqrt()
        inliers = torch.ones_like(spread).index_fill(0, outliers, 0)
        integers, scale = _rounded(weight * (smoothing * inliers), _WEIGHT_RANGE)
        bias = weight @ (centre * inliers)
        self.centre, self.evening = nn.Buffer(centre), nn.Buffer(inliers / smoothing)
        self.integers, self.scale = nn.Buffer(integers.T.contiguous()), nn.Buffer(scale[:, 0])
        self.outliers, self.exact = nn.Buffer(outliers), nn.Buffer(weight[:, outliers].T.contiguous())
        self.bias = nn.Buffer(bias if linear.bias is None else bias + linear.bias.detach())

    def forward(self, x: Tensor) -> Tensor:
        evened = (x - self.centre) * self.evening
        bulk: Tensor = _IntegerProduct.apply(evened, self.integers, self.scale)  # type: ignore[no-untyped-call]
        return bulk + (x.index_select(-1, self.outliers) @ self.exact + self.bias)


class QuantisedEmbedding(nn.Module):
    """A vocabulary's table in 8 bits."""

    def __init__(self, embedding: nn.Embedding) -> None:
        super().__init__()
        integers, scale = _rounded(embedding.weight.detach() * getattr(embedding, "embed_scale", 1.0), 127)
        self.integers, self.scale = nn.Buffer(integers), nn.Buffer(scale)

    def forward(self, ids: Tensor) -> Tensor:
        return self.integers[ids].float() * self.scale[ids]


def quantise(graph: nn.Module, examples: list[tuple[Tensor, ...]]) -> None:
    """Replaces the graph's linear layers and vocabulary tables."""
    seen: dict[nn.Module, list[Tensor]] = {}
    hooks = [
        module.register_forward_pre_hook(lambda layer, x: seen.setdefault(layer, []).append(x[0].flatten(0, -2)))
        for module in graph.modules()
        if isinstance(module, nn.Linear)
    ]
    for example in examples:
        graph(*example)
    for hook in hooks:
        hook.remove()
    for name, module in list(graph.named_modules()):
        if isinstance(module, nn.Linear) and module in seen:
            graph.set_submodule(name, QuantisedLinear(module, torch.cat(seen.pop(module))))
        elif isinstance(module, nn.Embedding) and name.endswith(("word_embeddings", "embed_tokens")):
            graph.set_submodule(name, QuantisedEmbedding(module))
