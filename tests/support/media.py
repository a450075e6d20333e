"""Pictures, zips and small models, made on the spot."""

import io
import json
import zipfile

import numpy as np
from PIL import Image

from shortlist.data.scores.score_files import ReadOptions, read_source
from shortlist.data.source import Source
from shortlist.workflows.identify import kingdoms

SPECIES = [f"Genus{index // 10} species{index}" for index in range(10_000)]
LIKE_INAT21 = tuple(kingdoms._LANDMARKS.get(at, name) for at, name in enumerate(SPECIES))


def picture(seed=0, format="JPEG", size=(64, 48), **options):
    pixels = np.random.default_rng(seed).integers(256, size=(4, 4, 3), dtype=np.uint8)
    return encoded(Image.fromarray(pixels).resize(size), format, **options)


def encoded(image, format="PNG", **options):
    file = io.BytesIO()
    image.save(file, format, **options)
    return file.getvalue()


def parse_scores(data, name, **options):
    """Read an upload. `labels` and `classes` are (name, bytes) pairs."""
    files = {key: Source(*options[key]) for key in ("labels", "classes") if key in options}
    return read_source(Source(name, data), ReadOptions(**options | files))


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def write_files(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def save_timm_model(folder, names):
    """A tiny random ConvNeXt, saved as timm's iNat21 model is: names in config.json."""
    import timm
    import torch
    from safetensors.torch import save_file

    torch.manual_seed(0)
    model = timm.create_model("test_convnext", num_classes=len(names))
    if names:
        torch.nn.init.normal_(model.get_classifier().weight, std=0.4)
    folder.mkdir(parents=True, exist_ok=True)
    save_file(model.state_dict(), folder / "model.safetensors")
    preprocessing = {
        "input_size": [3, 64, 64],
        "interpolation": "bicubic",
        "crop_pct": 0.95,
        "mean": [0.481, 0.458, 0.408],
        "std": [0.269, 0.261, 0.276],
        "first_conv": "stem.0",
        "classifier": "head.fc",
    }
    config = {
        "architecture": "test_convnext",
        "num_classes": len(names),
        "label_names": names,
        "pretrained_cfg": preprocessing,
    }
    (folder / "config.json").write_text(json.dumps(config))
    return folder


def save_dinov2_model(folder):
    """A tiny random DINOv2 of eight layers."""
    import torch
    import transformers

    torch.manual_seed(0)
    config = transformers.Dinov2Config(
        hidden_size=16, num_hidden_layers=8, num_attention_heads=2, image_size=32, patch_size=8
    )
    transformers.Dinov2Model(config).save_pretrained(folder)
    sizes = {"size": {"shortest_edge": 32}, "crop_size": {"height": 32, "width": 32}}
    transformers.BitImageProcessor(**sizes).save_pretrained(folder)
    return folder


def save_clip_model(folder, weights="open_clip_model.safetensors"):
    """A tiny random CLIP, saved as BioCLIP is."""
    import open_clip
    import torch
    from safetensors.torch import save_file

    config = {
        "embed_dim": 16,
        "vision_cfg": {"image_size": 32, "layers": 1, "width": 64, "patch_size": 16},
        "text_cfg": {
            "context_length": 77,
            "vocab_size": 49408,
            "width": 16,
            "heads": 2,
            "layers": 1,
        },
    }
    torch.manual_seed(0)
    state = open_clip.CLIP(**config).state_dict()
    folder.mkdir(parents=True, exist_ok=True)
    (save_file if weights.endswith(".safetensors") else torch.save)(state, folder / weights)
    preprocessing = {"mean": [0.481, 0.458, 0.408], "std": [0.269, 0.261, 0.276]}
    document = {"model_cfg": config, "preprocess_cfg": preprocessing}
    (folder / "open_clip_config.json").write_text(json.dumps(document))
    return folder


FLORA = {
    "Acer rubrum": (200, 40, 40),
    "Fagus sylvatica": (40, 160, 40),
    "Quercus alba": (60, 60, 200),
}


def plant(species, seed):
    """A picture whose colour gives its species away."""
    noise = np.random.default_rng([seed, *FLORA[species]]).normal(0, 15, (4, 4, 3))
    pixels = np.clip(FLORA[species] + noise, 0, 255).astype(np.uint8)
    return encoded(Image.fromarray(pixels).resize((64, 64)), "JPEG")


def flora(per_species=12):
    return {
        f"{name}/{seed}.jpg": plant(name, seed) for name in FLORA for seed in range(per_species)
    }
