"""Photos to scores with ResNet-18 and with a trained model, each beside a plain loop."""

from importlib.resources import files

import numpy as np
from measuring import in_turns, seconds, show
from PIL import Image

from shortlist.data.photos.finding import find_photos
from shortlist.models import hub
from shortlist.models.catalogue import BACKBONE, OBJECTS
from shortlist.models.devices import choose_device
from shortlist.workflows.photos.classifiers import load_classifier
from shortlist.workflows.photos.scoring import score_photos
from shortlist.workflows.training.train import Material, train_model

COUNT = 100


def make_photos(folder, size=(4000, 3000)):
    """Enlarged crops of scikit-learn's two photos, with grain to make them as costly to decode."""
    folder.mkdir()
    rng = np.random.default_rng(0)
    grain = rng.integers(-6, 7, (*size[::-1], 1), np.int16)
    for number in range(COUNT):
        photo = Image.open(
            files("sklearn.datasets.images") / ("china.jpg", "flower.jpg")[number % 2]
        )
        left, top = rng.integers(160), rng.integers(67)
        large = photo.resize(size, Image.Resampling.BILINEAR, (left, top, left + 480, top + 360))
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


def run_trained(workload):
    """On small photos, where the network takes most of the time. The loop has batches of eight."""
    import torch
    import transformers

    folder = workload.with_name("small")
    folder.mkdir()
    for species in "ab":
        make_photos(folder / species, (299, 224))
    photos, files = find_photos(folder)[:32], sorted(folder.glob("*/*"))[:32]
    train_model(Material(find_photos(folder)[::9]), folder.with_name("trained"))
    classifier = load_classifier(str(folder.with_name("trained")), "cpu")
    model = transformers.AutoModel.from_pretrained(hub.fetch(BACKBONE.id)).eval()
    prepare = transformers.AutoImageProcessor.from_pretrained(hub.fetch(BACKBONE.id))

    @torch.inference_mode()
    def plain_loop():
        for start in range(0, len(files), 8):
            images = [Image.open(path).convert("RGB") for path in files[start : start + 8]]
            model(**prepare(images=images, return_tensors="pt"))

    jobs = (lambda: score_photos(photos, classifier)), plain_loop
    times = [1000 * took / len(files) for took in in_turns(*jobs, repeats=3)]
    job = f"A photo to a trained model's scores, in {classifier.encoder.precision}"
    show(job, *times, "ms", faster_by=3)
