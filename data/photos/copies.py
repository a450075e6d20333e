"""Copies among a dataset's pictures: the same file, or the same picture changed a little."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from shortlist.core.heads.folds import linked
from shortlist.core.names.sample_ids import split_of
from shortlist.core.numerics.arrays import Ints
from shortlist.core.numerics.blocks import OnStep, unheard
from shortlist.data.photos.likeness import SIDE, same_pictures
from shortlist.data.photos.pictures import Pictures, sketch


@dataclass(frozen=True)
class Copies:
    rows: tuple[int, ...]
    exact: bool
    conflicting: bool
    """Whether they have different labels."""
    splits: tuple[str, ...]
    """Which of the train, validation and test folders they lie in."""

    @property
    def straddling(self) -> bool:
        return len(self.splits) > 1


def find_copies(
    ids: Sequence[str],
    digests: Sequence[str] | None,
    pictures: Pictures,
    labels: Ints | None,
    on_step: OnStep = unheard,
) -> list[Copies]:
    """Those with different labels first, then those across a split, then the exact ones."""
    keys, greys, seen = list(digests or [""] * len(ids)), {}, set()
    for row in range(len(ids) if len(pictures) else 0):
        on_step("Opening them", row, len(ids))
        if (jpeg := pictures.get(row)) is not None:
            keys[row] = keys[row] or hashlib.sha256(jpeg).hexdigest()
            if keys[row] not in seen and (grey := sketch(jpeg, "L", SIDE)) is not None:
                greys[row] = grey
                seen.add(keys[row])
    rows = list(greys)
    alike = same_pictures(np.array([*greys.values()]), on_step)
    pairs = [(rows[one], rows[other]) for one, other in alike]
    members: dict[int, list[int]] = {}
    for row, group in enumerate(linked(keys, pairs=pairs).tolist() if any(keys) else ()):
        members.setdefault(group, []).append(row)
    found = [
        Copies(
            tuple(group),
            exact=len({keys[row] for row in group}) == 1,
            conflicting=labels is not None and len(set(labels[group].tolist()) - {-1}) > 1,
            splits=tuple(sorted({split_of(ids[row]) for row in group} - {""})),
        )
        for group in members.values()
        if len(group) > 1
    ]
    return sorted(found, key=lambda it: (not it.conflicting, not it.straddling, not it.exact))
