"""open_clip models, such as BioCLIP, which compare a photo with the text of a name."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from shortlist.core.heads.linear import LinearHeads
from shortlist.models.devices import using
from shortlist.models.encoder import explaining_failure
from shortlist.models.network import Network


class _ImageTower(torch.nn.Module):
    def __init__(self, visual: torch.nn.Module) -> None:
        super().__init__()
        self.visual = visual

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        return torch.nn.functional.normalize(self.visual(images), dim=-1)


def clip_backbone(folder: Path, *, whole_photo: bool = False) -> Network:
    """pybioclip squeezes the whole photo into the square, where open_clip takes its middle."""
    from torchvision import transforms

    model, prepare = _load(folder)
    if whole_photo:
        size, normalise = model.visual.preprocess_cfg["size"], prepare.transforms[-1]
        square = transforms.Resize((size, size) if isinstance(size, int) else size, antialias=True)
        prepare = transforms.Compose([transforms.ToTensor(), square, normalise])
    return Network(_ImageTower(model.visual), prepare)


def heads_for_names(
    name: str, folder: Path, names: Sequence[str], device: str, on_names: Callable[[int], None]
) -> LinearHeads:
    """A zero-shot classifier is linear. As in pybioclip, each weight is a mean over 80 prompts."""
    import open_clip

    with explaining_failure(name), using(device):
        model = _load(folder)[0].eval().to(device)
        tokenize = open_clip.get_tokenizer(f"local-dir:{folder}")
    weights, encode = [], _without_padding(model)
    with torch.inference_mode():
        for done, each in enumerate(names):
            on_names(done)
            tokens = tokenize([prompt(each) for prompt in open_clip.OPENAI_IMAGENET_TEMPLATES])
            with using(device):
                mean = torch.nn.functional.normalize(encode(tokens.to(device)).mean(dim=0), dim=0)
                weights.append((model.logit_scale.exp() * mean).float().cpu().numpy())
    return LinearHeads(np.stack(weights)[None], np.zeros((1, len(names)), np.float32))


def _without_padding(model: Any) -> Callable[[torch.Tensor], Any]:
    """Under a causal mask, what follows a prompt changes nothing, yet is most of the work."""
    mask = getattr(model, "attn_mask", None)
    if mask is None or model.text_pool_type != "argmax":
        return partial(model.encode_text, normalize=True)
    places = model.positional_embedding.data

    def encode(tokens: torch.Tensor) -> Any:
        length = int(tokens.argmax(dim=1).max()) + 1
        model.positional_embedding.data, model.attn_mask = places[:length], mask[:length, :length]
        return model.encode_text(tokens[:, :length], normalize=True)

    return encode


def _load(folder: Path) -> tuple[Any, Any]:
    import open_clip

    model, prepare = open_clip.create_model_from_pretrained(f"local-dir:{folder}")
    return model, prepare
