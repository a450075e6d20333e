"""Every classifier here is an encoder with heads on top. Importing this module imports torch."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import torch

from shortlist.core.heads.linear import Heads, LinearHeads
from shortlist.core.numerics.arrays import Floats
from shortlist.models import network
from shortlist.models.clip import clip_backbone
from shortlist.models.devices import using
from shortlist.models.encoder import Encoder, explaining_failure
from shortlist.models.hub import digest_of, library_of

# Part of every cache key. Raise it when decoding or pooling changes what a photo's features are.
_FEATURES_VERSION = 1


@dataclass(frozen=True, eq=False)
class Classifier:
    name: str
    encoder: Encoder
    heads: Heads | None
    """None where the encoder's output is itself the logits."""
    classes: tuple[str, ...]
    synonyms: tuple[tuple[str, ...], ...]

    @property
    def device_name(self) -> str:
        return self.encoder.device_name

    def logits_from(self, features: Floats) -> Floats:
        """n × C or, for an ensemble, members × n × C."""
        logits = features[None] if self.heads is None else self.heads.logits(features)
        return logits[0] if len(logits) == 1 else logits


def load_backbone(
    name: str,
    folder: Path,
    device: str,
    *,
    layered: bool,
    quick: bool = False,
    whole_photo: bool = False,
) -> Encoder:
    loaders: dict[str, Callable[[Path], network.Network]] = {
        "timm": network.timm_backbone,
        "transformers": partial(
            network.transformers_backbone, layered=layered, device=device, quick=quick
        ),
        "open_clip": partial(clip_backbone, whole_photo=whole_photo),
    }
    load = loaders[library_of(folder)]
    with explaining_failure(name):
        loaded = load(folder)
        role = "layers" if loaded.n_layers > 1 else "backbone"
        role += " of the whole photo" * (whole_photo and library_of(folder) == "open_clip")
        encoder = Encoder(loaded, device, _key(role, folder))
        encoder.probe()
    return encoder


def load_pretrained(name: str, folder: Path, device: str) -> Classifier:
    library = library_of(folder)
    with explaining_failure(name):
        if library == "open_clip":
            raise network.no_classifier()
        loaded = (network.from_timm if library == "timm" else network.from_transformers)(folder)
        encoder = Encoder(loaded, device, _key("classifier", folder))
        heads = _detach_last_layer(loaded, encoder)
    return Classifier(name, encoder, heads, loaded.classes, loaded.synonyms)


def _key(role: str, folder: Path) -> str:
    return f"{_FEATURES_VERSION} {role} {digest_of(folder)}"


def _detach_last_layer(loaded: network.Network, encoder: Encoder) -> LinearHeads | None:
    """Make the network stop at its features, if one linear layer is all that follows them."""
    layers = [
        (path, layer)
        for path, layer in loaded.module.named_modules()
        if isinstance(layer, torch.nn.Linear) and layer.out_features == len(loaded.classes)
    ]
    logits = encoder.probe()
    if len(layers) != 1:  # A distilled model averages two.
        return None
    ((path, layer),) = layers
    with using(layer.weight.device.type):
        weights = layer.weight.detach().cpu().numpy()
        bias = np.zeros(len(weights)) if layer.bias is None else layer.bias.detach().cpu().numpy()
    heads = LinearHeads(weights[None], bias[None].astype(np.float32))
    loaded.module.set_submodule(path, torch.nn.Identity())
    features = encoder.probe()
    if features.shape[1:] == weights.shape[1:] and np.allclose(
        heads.logits(features)[0], logits, atol=1e-3
    ):
        return heads
    loaded.module.set_submodule(path, layer)
    return None
