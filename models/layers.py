"""Features from four depths of DINOv2, since its last layer drops much of a leaf's texture."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch

MODEL_TYPES = ("dinov2", "dinov2_with_registers")
_QUARTERS = 4


class PooledLayers(torch.nn.Module):
    """From each depth: the class token, and the patches' weighted mean and standard deviation.

    A patch weighs more the more it ends up like the class token, which favours the photo's subject
    over its background. Pooling averages away most of bfloat16's rounding, so this network alone
    may use it. A pretrained classifier's probabilities would move by several points.
    """

    def __init__(self, backbone: Any, *, in_bfloat16: bool = False) -> None:
        super().__init__()
        self.backbone, depth = backbone, backbone.config.num_hidden_layers
        self.depths = sorted({-(-depth * part // _QUARTERS) for part in range(1, _QUARTERS + 1)})
        self._first_patch = 1 + getattr(backbone.config, "num_register_tokens", 0)
        self._in_bfloat16 = in_bfloat16
        for layer in backbone.modules() if in_bfloat16 else ():
            if isinstance(layer, torch.nn.Linear):  # Or they would be converted for every batch.
                layer.bfloat16()
        if in_bfloat16:  # Rounding the pixels would double the error, and save next to no time.
            backbone.embeddings.forward = partial(_in_float32, backbone.embeddings.forward)

    def forward(self, photos: torch.Tensor) -> torch.Tensor:
        with torch.autocast(photos.device.type, torch.bfloat16, enabled=self._in_bfloat16):
            hidden = self.backbone(photos, output_hidden_states=True).hidden_states
        states = [self.backbone.layernorm(hidden[depth].float()) for depth in self.depths]
        last = states[-1]
        likeness = torch.cosine_similarity(last[:, self._first_patch :], last[:, :1], dim=2)
        weights = (likeness / (likeness.std(dim=1, keepdim=True) + 1e-6)).softmax(dim=1)[:, None]
        parts = []
        for state in states:
            patches = state[:, self._first_patch :]
            mean = weights @ patches
            parts += [state[:, :1], mean, (weights @ (patches - mean) ** 2).sqrt()]
        return torch.cat(parts, dim=1).flatten(1)


def _in_float32(forward: Callable[..., Any], photos: torch.Tensor, **options: Any) -> Any:
    with torch.autocast(photos.device.type, enabled=False):
        return forward(photos, **options)
