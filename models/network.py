"""A pretrained network with its own preprocessing and class names, whichever library saved it."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from PIL import Image

from shortlist.core import InputError
from shortlist.models import layers
from shortlist.models.plantnet_labels import LABELS, species_for
from shortlist.models.precision import quickest
from shortlist.models.timm_loading import load_timm

_LOCAL_ONLY = {"local_files_only": True, "trust_remote_code": False}


@dataclass(frozen=True, eq=False)
class Network:
    module: torch.nn.Module
    prepare: Callable[[Image.Image], torch.Tensor]
    vectors_of: Callable[[Any], torch.Tensor] = lambda output: output
    """Takes one vector per photo out of whatever the module returns."""
    classes: tuple[str, ...] = ()
    synonyms: tuple[tuple[str, ...], ...] = ()
    """Other names for each class, by which a folder of photos may be called."""
    n_layers: int = 1
    """How many layers give an equal part of each vector, the deepest last."""
    precision: str = "float32"


def timm_backbone(folder: Path) -> Network:
    module = load_timm(folder, num_classes=0)
    return Network(module, _timm_preprocessing(module))


def transformers_backbone(
    folder: Path, *, layered: bool = False, device: str = "cpu", quick: bool = False
) -> Network:
    """`layered` and `quick` have no effect on any network but DINOv2."""
    module, missing, prepare = _load_transformers("AutoModel", folder)
    if any("pooler" not in key for key in missing):
        raise InputError("some of its weights are missing")
    if layered and module.config.model_type in layers.MODEL_TYPES:
        pooled = quickest(layers.PooledLayers(module), prepare, device, quick=quick)
        return Network(pooled, prepare, n_layers=len(pooled.depths), precision=pooled.precision)

    def vectors_of(output: Any) -> torch.Tensor:
        states: torch.Tensor = output.last_hidden_state
        if states.ndim == 4:
            return states.mean(dim=(2, 3))
        # The class token and the mean patch, as DINOv2's own linear classifiers take them.
        return torch.cat([states[:, 0], states[:, 1:].mean(dim=1)], dim=1)

    return Network(getattr(module, "vision_model", module), prepare, vectors_of)


def _timm_preprocessing(module: Any) -> Callable[[Image.Image], torch.Tensor]:
    import timm

    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(module))
    grey = module.pretrained_cfg["input_size"][0] == 1
    return lambda image: transform(image.convert("L") if grey else image)


def _load_transformers(
    loader: str, folder: Path
) -> tuple[Any, list[str], Callable[[Image.Image], torch.Tensor]]:
    """The module, the weights that the folder lacks, and the preprocessing."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    module, report = getattr(transformers, loader).from_pretrained(
        folder, use_safetensors=True, dtype=torch.float32, output_loading_info=True, **_LOCAL_ONLY
    )
    processor = transformers.AutoImageProcessor.from_pretrained(folder, **_LOCAL_ONLY)
    return (
        module,
        report["missing_keys"],
        lambda image: processor(images=image, return_tensors="pt")["pixel_values"][0],
    )


def from_timm(folder: Path) -> Network:
    import timm

    module = load_timm(folder)
    if module.num_classes < 2:
        raise no_classifier()
    names = module.pretrained_cfg.get("label_names")
    if isinstance(names, Mapping):
        names = [names.get(str(column), str(column)) for column in range(module.num_classes)]
    if names and all(str(name).isdecimal() for name in names) and (folder / LABELS).is_file():
        names = species_for([*map(str, names)], folder)
    if names:
        synonyms: list[tuple[str, ...]] = [(str(name),) for name in names]
    elif subset := timm.data.infer_imagenet_subset(module):
        synonyms = _imagenet_synonyms(subset)
    else:
        synonyms = [(str(column),) for column in range(module.num_classes)]
    return Network(
        module,
        _timm_preprocessing(module),
        classes=_distinct([names[0] for names in synonyms]),
        synonyms=tuple(synonyms),
    )


def from_transformers(folder: Path) -> Network:
    module, missing, prepare = _load_transformers("AutoModelForImageClassification", folder)
    # transformers fills a missing classifier with random weights, and only warns.
    if missing:
        raise no_classifier()
    names = [module.config.id2label[column] for column in range(module.config.num_labels)]
    synonyms = [(name, *name.split(", ")) for name in names]
    # Under timm's spelling, so that ImageNet models from both libraries can form an ensemble.
    if len(names) == 1000 and names[0] == "tench, Tinca tinca":
        synonyms = _imagenet_synonyms("imagenet-1k")
    return Network(
        module,
        prepare,
        lambda output: output.logits,
        _distinct([names[0] for names in synonyms]),
        tuple(synonyms),
    )


def _imagenet_synonyms(subset: str) -> list[tuple[str, ...]]:
    import timm

    info = timm.data.ImageNetInfo(subset)
    return [
        (*info.label_name_to_description(synset).split(", "), synset)
        for synset in info.label_names()
    ]


def _distinct(names: Sequence[str]) -> tuple[str, ...]:
    """Add the column to a name that is used twice, as ImageNet's bird and machine “crane” is."""
    uses = Counter(names)
    return tuple(
        name if uses[name] == 1 else f"{name} (class {column})" for column, name in enumerate(names)
    )


def no_classifier() -> InputError:
    return InputError("it has no trained classifier on top, so it cannot name a photo")
