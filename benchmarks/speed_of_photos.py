"""12-megapixel photos to scores with ResNet-18, beside a plain loop; on any GPU too."""

from importlib.resources import files

import numpy as np
from measuring import seconds, show
from PIL import Image

from shortlist.data.photos.finding import find_photos
from shortlist.models import hub
from shortlist.models.catalogue import OBJECTS
from shortlist.models.devices import choose_device
from shortlist.workflows.photos.classifiers import load_classifier
from shortlist.workflows.photos.scoring import score_photos

COUNT = 100


def make_photos(folder):
    """Enlarged crops of scikit-learn's two photos, with grain to make them as costly to decode."""
    folder.mkdir()
    rng = np.random.default_rng(0)
    grain = rng.integers(-6, 7, (3000, 4000, 1), np.int16)
    for number in range(COUNT):
        photo = Image.open(
            files("sklearn.datasets.images") / ("china.jpg", "flower.jpg")[number % 2]
        )
        left, top = rng.integers(160), rng.integers(67)
        large = photo.resize(
            (4000, 3000), Image.Resampling.BILINEAR, (left, top, left + 480, top + 360)
        )
        pixels = (np.asarray(large) + grain).clip(0, 255).astype(np.uint8)
        Image.fromarray(pixels).save(folder / f"{number:03d}.jpg", quality=90)


def run(workload):
    import timm
    import torch

    folder = workload.with_name("photos")
    make_photos(folder)
    found = {}
    for device in dict.fromkeys(["cpu", choose_device()]):
        classifier = load_classifier(OBJECTS.id, device)
        model = (
            timm.create_model(f"local-dir:{hub.fetch(OBJECTS.id)}", pretrained=True)
            .eval()
            .to(device)
        )
        transform = timm.data.create_transform(**timm.data.resolve_model_data_config(model))

        @torch.inference_mode()
        def plain_loop(model=model, transform=transform, device=device):
            photos = (Image.open(path).convert("RGB") for path in sorted(folder.iterdir()))
            found["plain"] = [
                int(model(transform(photo)[None].to(device)).argmax()) for photo in photos
            ]

        def ours(classifier=classifier, device=device):
            found[device] = score_photos(find_photos(folder), classifier).scores.to_dense()

        times = [1000 * seconds(work, 1) / COUNT for work in (ours, plain_loop)]
        same = (found[device].argmax(axis=1) == found["plain"]).mean()
        show(
            f"A 12 MP photo on {classifier.device_name}, same top class for {same:.0%}",
            *times,
            "ms",
            faster_by=2,
        )
        if device != "cpu":
            print(
                f"Largest difference from the CPU: {np.abs(found[device] - found['cpu']).max():.2g}"
            )
