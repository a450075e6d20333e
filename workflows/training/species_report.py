"""How each species fared in training, and what to photograph next."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from shortlist.core.names.class_names import some_of
from shortlist.core.rejection.verdicts import ENOUGH_PHOTOS
from shortlist.data.store.model_folders import ReferencePhotos
from shortlist.workflows.wording.formatting import counted, percent

_LOOK_ALIKES = 3
_MOST_ADVICE = 5
_NOTABLE_ERROR = 0.1


@dataclass(frozen=True)
class Species:
    name: str
    photos: int
    tested: int
    wrong: int
    error: float | None
    taken_for: dict[str, int]
    """The commonest wrong names, with the photos that got each."""


def each_species(photos: ReferencePhotos) -> list[Species]:
    """Those that most need photos come first: too few to trust, and then the most often wrong."""
    scores, found = photos.scores, []
    best = scores.best
    for column, (name, count) in enumerate(photos.counts.items()):
        named = best[scores.labelled & (photos.labels == column)].tolist()
        mistakes = Counter(scores.classes[other] for other in named if other != column)
        error = mistakes.total() / len(named) if named else None
        look_alikes = dict(mistakes.most_common(_LOOK_ALIKES))
        found.append(Species(name, count, len(named), mistakes.total(), error, look_alikes))
    return sorted(found, key=lambda it: (min(it.photos, ENOUGH_PHOTOS), -(it.error or 0)))


def advice(species: Sequence[Species]) -> list[str]:
    lines = []
    if few := [f"{it.name} ({it.photos})" for it in species if it.photos < ENOUGH_PHOTOS]:
        lines.append(
            f"Photograph more {some_of(few)}. A name learnt from fewer than {ENOUGH_PHOTOS} "
            "photos is never called one likely species."
        )
    if alone := [it.name for it in species if not it.tested and it.photos >= ENOUGH_PHOTOS]:
        lines.append(f"Photograph other plants of {some_of(alone)}. One plant cannot be tested.")
    often_wrong = [it for it in species if it.wrong > 1 and it.wrong >= _NOTABLE_ERROR * it.tested]
    for it in sorted(often_wrong, key=lambda it: -it.wrong / it.tested)[:_MOST_ADVICE]:
        other, count = next(iter(it.taken_for.items()))
        lines.append(
            f"Photograph more {it.name}, which is taken for {other} in {count} of its "
            f"{counted(it.tested, 'photo')}."
        )
    return lines


def species_table(species: Sequence[Species]) -> list[dict[str, object]]:
    return [
        {
            "Species": it.name,
            "Photos": it.photos,
            "Named wrongly": f"{it.wrong} ({percent(it.error, 0)})" if it.tested else "Not tested",
            "Taken for": ", ".join(f"{name} ({count})" for name, count in it.taken_for.items()),
        }
        for it in species
    ]
