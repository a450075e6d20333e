"""Features from four depths of DINOv2, since its last layer drops much of a leaf's texture."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

import torch

MODEL_TYPES = ("dinov2", "dinov2_with_registers")
_QUARTERS = 4


class PooledLayers(torch.nn.Module):
    """DINOv2's features: each depth's class token, and its patches' weighted mean and spread.

    A patch weighs more the more it ends up like the class token, which favours the photo's subject
    over its background. Pooling averages away most rounding, so this network alone may run in
    lower precision. A pretrained classifier's probabilities would move by several points.
    """

    def __init__(self, backbone: Any) -> None:
        super().__init__()
        self.backbone, depth = backbone, backbone.config.num_hidden_layers
        self.depths = sorted({-(-depth * part // _QUARTERS) for part in range(1, _QUARTERS + 1)})
        self.precision = "float32"
        self.blocks: Callable[[torch.Tensor], Sequence[torch.Tensor]] | None = None
        """If set, it stands in for the backbone's own, and gives the tokens at those depths."""
        self._first_patch = 1 + getattr(backbone.config, "num_register_tokens", 0)

    def halved(self, precision: str) -> "PooledLayers":
        """A copy in bfloat16 or float16. Rounding the pixels too would double its error."""
        copy = deepcopy(self)
        copy.precision = precision
        for layer in copy.backbone.modules():
            if isinstance(layer, torch.nn.Linear):  # Or they would be converted for every batch.
                layer.to(getattr(torch, precision))
        return copy

    def _tokens(self, photos: torch.Tensor) -> Sequence[torch.Tensor]:
        tokens, states = self.backbone.embeddings(photos), []
        if self.blocks:
            return self.blocks(tokens)
        is_halved = self.precision != "float32"
        kind = getattr(torch, self.precision) if is_halved else None
        with torch.autocast(photos.device.type, kind, enabled=is_halved):
            for block in self.backbone.encoder.layer:
                states.append(tokens := block(tokens))
        return [states[depth - 1] for depth in self.depths]

    def forward(self, photos: torch.Tensor) -> torch.Tensor:
        states = [self.backbone.layernorm(tokens.float()) for tokens in self._tokens(photos)]
        last = states[-1]
        likeness = torch.cosine_similarity(last[:, self._first_patch :], last[:, :1], dim=2)
        weights = (likeness / (likeness.std(dim=1, keepdim=True) + 1e-6)).softmax(dim=1)[:, None]
        parts = []
        for state in states:
            patches = state[:, self._first_patch :]
            mean = weights @ patches
            parts += [state[:, :1], mean, (weights @ (patches - mean) ** 2).sqrt()]
        return torch.cat(parts, dim=1).flatten(1)
