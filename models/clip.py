"""open_clip models, such as BioCLIP, which compare a photo with the text of a name."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from shortlist.core.heads.linear import LinearHeads
from shortlist.models.devices import using
from shortlist.models.encoder import explaining_failure
from shortlist.models.network import Network

_PROMPT = "a photo of {}."
_NAMES_AT_ONCE = 64


class _ImageTower(torch.nn.Module):
    def __init__(self, visual: torch.nn.Module) -> None:
        super().__init__()
        self.visual = visual

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.normalize(self.visual(images), dim=-1)


def clip_backbone(folder: Path) -> Network:
    model, prepare = _load(folder)
    return Network(_ImageTower(model.visual), prepare)


def heads_for_names(
    name: str, folder: Path, names: Sequence[str], device: str, on_names: Callable[[int], None]
) -> LinearHeads:
    """A zero-shot classifier is linear: its weights are the names' text embeddings."""
    import open_clip

    with explaining_failure(name), using(device):
        model = _load(folder)[0].eval().to(device)
        tokenize = open_clip.get_tokenizer(f"local-dir:{folder}")
    weights = []
    with torch.inference_mode():
        for start in range(0, len(names), _NAMES_AT_ONCE):
            on_names(start)
            tokens = tokenize([_PROMPT.format(name) for name in names[start:][:_NAMES_AT_ONCE]])
            with using(device):
                embedded = model.encode_text(tokens.to(device), normalize=True)
                weights.append((model.logit_scale.exp() * embedded).float().cpu().numpy())
    return LinearHeads(np.concatenate(weights)[None], np.zeros((1, len(names)), np.float32))


def _load(folder: Path) -> tuple[Any, Any]:
    import open_clip

    model, prepare = open_clip.create_model_from_pretrained(f"local-dir:{folder}")
    return model, prepare
