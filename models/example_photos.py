"""Public photo collections, downloaded by torchvision on request."""

import io
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from shortlist.core import InputError
from shortlist.data.photos.finding import Photo


@dataclass(frozen=True)
class Collection:
    title: str
    holds: str
    credit: str
    megabytes: int
    loader: str
    parts: tuple[dict[str, Any], ...]


# About 2,000 photos of each, which a laptop gets through in minutes.
_MOST_PER_PART = 2000
COLLECTIONS = {
    "flowers-102": Collection(
        "Flowers-102",
        "2,040 photos of 102 flowers that are common in the UK",
        "Nilsback and Zisserman (2008); no licence stated",
        345,
        "Flowers102",
        ({"split": "train"}, {"split": "val"}),
    ),
    "cifar-10": Collection(
        "CIFAR-10",
        "2,000 tiny pictures of ten animals and vehicles",
        "Krizhevsky (2009); no licence stated",
        170,
        "CIFAR10",
        ({"train": False},),
    ),
    "fashion-mnist": Collection(
        "Fashion-MNIST",
        "2,000 tiny grey pictures of ten kinds of clothing",
        "Xiao, Rasul and Vollgraf (2017); MIT",
        31,
        "FashionMNIST",
        ({"train": False},),
    ),
}


def example_photos(collection: Collection, folder: Path) -> list[Photo]:
    """The photos, each in a folder named after its class. Downloads into `folder` if need be."""
    from torchvision import datasets

    try:
        loader = getattr(datasets, collection.loader)
        parts = [loader(folder, download=True, **part) for part in collection.parts]
    except (OSError, RuntimeError, EOFError) as error:
        raise InputError(
            f"{collection.title} could not be downloaded, or arrived damaged. Check the "
            "connection and that the disk has room, and try again."
        ) from error
    photos: list[Photo] = []
    for part in parts:
        for row in range(min(len(part), _MOST_PER_PART)):
            name = part.classes[part[row][1]].replace("/", " or ")
            photos.append(Photo(f"{name}/{len(photos)}.png", int, partial(_png, part, row)))
    return photos


def _png(part: Any, row: int) -> bytes:
    file = io.BytesIO()
    part[row][0].save(file, "PNG", compress_level=1)
    return file.getvalue()
