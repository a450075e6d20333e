"""An earlier model beside the one that replaces it, on the same photos."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from shortlist.core.names.class_names import name_key
from shortlist.core.scores.validation import softmax
from shortlist.data.store.model_folders import ReferencePhotos, read_model, read_training_photos
from shortlist.workflows.wording.formatting import counted


@dataclass(frozen=True)
class Change:
    """One species' photos, each scored by an earlier and a new model that had not seen it."""

    name: str
    photos: int
    right_before: int
    right_now: int


def _held_out_names(photos: ReferencePhotos) -> dict[str, str]:
    """A model's best name for each of its own photos that could be tested, by digest."""
    scores = photos.scores
    rows = zip(scores.draw_keys or (), scores.best, scores.labelled, strict=False)
    return {digest: scores.classes[best] for digest, best, tested in rows if tested}


def changes_since(earlier: Path, photos: ReferencePhotos, *, same_features: bool) -> list[Change]:
    """On today's labels, with the greatest gain first.

    Only with the `same_features` can the earlier model be asked about photos that it never had.
    """
    scores, its_photos = photos.scores, read_training_photos(earlier)
    earlier_names, names_now = _held_out_names(its_photos), _held_out_names(photos)
    if same_features:
        model, seen = read_model(earlier), set(its_photos.scores.draw_keys or ())
        best = softmax(model.heads.logits(photos.features)).mean(axis=0).argmax(axis=1)
        named = zip(scores.draw_keys or (), best, strict=True)
        earlier_names |= {digest: model.classes[at] for digest, at in named if digest not in seen}
    label_of = dict(zip(scores.draw_keys or (), photos.labels.tolist(), strict=True))
    counts = np.zeros((scores.n_classes, 3), int)
    for digest in names_now.keys() & earlier_names.keys():
        label = scores.classes[label_of[digest]]
        was_right = name_key(earlier_names[digest]) == name_key(label)
        counts[label_of[digest]] += 1, was_right, names_now[digest] == label
    found = [Change(name, *row) for name, row in zip(scores.classes, counts.tolist(), strict=True)]
    return sorted((it for it in found if it.photos), key=lambda it: it.right_before - it.right_now)


def change_sentence(found: Sequence[Change]) -> str:
    before, now = sum(it.right_before for it in found), sum(it.right_now for it in found)
    return (
        f"On the same {counted(sum(it.photos for it in found), 'photo')}, each held out from both, "
        f"the earlier model named {before:,} rightly and the new one {now:,}. Go by this, since "
        "the error above also rises when harder photos are added."
    )


def change_table(found: Sequence[Change]) -> list[dict[str, object]]:
    return [
        {
            "Species": it.name,
            "Photos": it.photos,
            "Right before": it.right_before,
            "Right now": it.right_now,
            "Change": f"{it.right_now - it.right_before:+}".replace("+0", "0"),
        }
        for it in found
    ]
