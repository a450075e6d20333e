"""Keeping to plants, with a model that knows animals and fungi too."""

from functools import lru_cache

from shortlist.core import Regrouping

_N_CLASSES, _FIRST_PLANT = 10_000, 5729
# iNat21 lists its animals, then its fungi, then its plants. These show that a model does too.
_LANDMARKS = {
    0: "Lumbricus terrestris",
    _FIRST_PLANT - 1: "Tremella mesenterica",
    _FIRST_PLANT: "Bryum argenteum",
    _N_CLASSES - 1: "Lygodium japonicum",
}


@lru_cache(maxsize=4)
def plants_among(classes: tuple[str, ...]) -> Regrouping | None:
    """The step that keeps only the plants; None unless these are iNat21's classes."""
    if len(classes) != _N_CLASSES or any(classes[at] != name for at, name in _LANDMARKS.items()):
        return None
    return Regrouping.keeping(classes, classes[_FIRST_PLANT:])
