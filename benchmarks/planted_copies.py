"""Plant changed copies among a folder's photos, and see how many the audit finds.

    python benchmarks/planted_copies.py PHOTOS

It also lists the other near-copies that it finds, for someone to look at.
"""

import io
import sys
from pathlib import Path

import numpy as np

from shortlist.data.photos.copies import find_copies
from shortlist.data.photos.finding import find_photos
from shortlist.data.photos.images import load_image, thumbnail


def cropped(image, rng, across=0.8, down=0.8):
    left, top = rng.uniform(0, 1 - across), rng.uniform(0, 1 - down)
    box = np.multiply([left, top, left + across, top + down], image.size * 2)
    return image.crop(box.round().astype(int).tolist())


CHANGES = {
    "flipped": lambda image, rng: image.transpose(rng.integers(2)),
    "turned": lambda image, rng: image.transpose(rng.integers(2, 5)),
    "cropped to 80% a side": cropped,
    "cropped to 80% of the area": lambda image, rng: cropped(image, rng, 0.8**0.5, 0.8**0.5),
    "cropped to 80% of the width": lambda image, rng: cropped(image, rng, 0.8, 1),
    "cropped, and flipped or turned": lambda image, rng: cropped(image, rng).transpose(
        rng.integers(7)
    ),
}


def measure(files, each=60, seed=1):
    """The share found of each kind, and the groups of near-copies that nobody planted."""
    rng, pictures = np.random.default_rng(seed), [thumbnail(load_image(file)) for file in files]
    planted = rng.choice(len(files), (len(CHANGES), each), replace=False).tolist()
    for change, rows in zip(CHANGES.values(), planted, strict=True):
        for row in rows:
            change(load_image(files[row]), rng).save(saved := io.BytesIO(), "JPEG", quality=75)
            pictures.append(thumbnail(load_image(saved.getvalue())))
    groups = find_copies([""] * len(pictures), None, dict(enumerate(pictures)), None)
    group_of = {row: group.rows for group in groups for row in group.rows}
    found = [at in group_of.get(row, ()) for at, row in enumerate(np.ravel(planted), len(files))]
    source = [*range(len(files)), *np.ravel(planted)]
    others = [
        sorted({source[row] for row in group.rows})
        for group in groups
        if len({files[source[row]] for row in group.rows}) > 1
    ]
    return dict(zip(CHANGES, np.reshape(found, (-1, each)).mean(axis=1), strict=True)), others


if __name__ == "__main__":
    photos = find_photos(Path(sys.argv[1]))
    shares, others = measure([photo.read() for photo in photos])
    for kind, share in {**shares, "all": np.mean([*shares.values()])}.items():
        print(f"{kind}: {share:.1%}")
    for rows in others:
        print("Not planted:", ", ".join(photos[row].name for row in rows))
