"""A regional checklist, set against a model's classes."""

from collections.abc import Sequence
from dataclasses import dataclass

from shortlist.core import InputError, Regrouping, Scores
from shortlist.core.names.matching import NameIndex
from shortlist.core.names.species import SpeciesName, alternatives


@dataclass(frozen=True)
class Match:
    step: Regrouping
    unmatched: list[str]
    """Names on the list that the model does not know, and so can never give."""


def match_checklist(classes: Sequence[str], names: Sequence[str]) -> Match:
    """A genus allows all its species, unless it is only a heading above some of them.

    >>> match = match_checklist(["Acer rubrum", "Acer negundo L.", "Ulmus rubra"],
    ...                         ["Acer rubrum L.", "acer negundo", "Rosa canina"])
    >>> match.step.names, match.unmatched
    (('Acer rubrum', 'Acer negundo L.'), ['Rosa canina'])
    """
    index = NameIndex(classes)
    names = [
        one for name in names for one in ([name] if index.columns(name) else alternatives(name))
    ]
    parsed = {name: SpeciesName.of(name) for name in names}
    headings = {name.genus_key for name in parsed.values() if len(name.latin) > 1}
    found = {
        name: index.columns(name) if parsed[name].key in headings else index.within(name)
        for name in names
    }
    kept = {classes[column] for columns in found.values() for column in columns}
    if len(kept) < 2:
        raise InputError(
            f"The model knows {'only one' if kept else 'none'} of the checklist’s {len(names):,} "
            f"names, so there is nothing to choose between. The list starts with “{names[0]}” and "
            f"the model’s with “{classes[0]}”. Use another list or model."
        )
    return Match(Regrouping.keeping(classes, kept), [n for n in names if not index.within(n)])


def calibration_under(checklist: Regrouping | None, calibration: Scores | None) -> Scores | None:
    """A checklist says that other species do not occur, so their photos are left out."""
    if checklist is None or calibration is None:
        return calibration
    restricted = checklist.apply(calibration)
    if calibration.labels is None:
        return restricted
    return restricted.labelled_part if restricted.labels is not None else None
