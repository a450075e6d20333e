"""Which species and which specimen each photo shows, by its folders."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import PurePosixPath
from statistics import median

from shortlist.core.names.class_names import some_of
from shortlist.core.names.sample_ids import SPLIT_FOLDERS
from shortlist.core.names.species import SpeciesName
from shortlist.workflows.photos.specimen_names import VIEWS

_MOST_PHOTOS_OF_A_SPECIMEN = 20
# iNat21's folders: a number, the ranks from kingdom to family, and then the species.
_WHOLE_LINEAGE = re.compile(r"\d+_(?:[A-Z][a-z]+_){3,}([A-Z][a-z]+_[a-z×].*)")
_RENDITION = re.compile(
    r"(?i)colou?r|rgb|gr[ae]y(scale)?|segmented|augmented|originals?|resized|cropped|\d+(x\d+|px)"
)
_PART = re.compile(
    rf"(?i)\d|^.$|^({VIEWS}|spring|summer|autumn|fall|winter|young|old|adult|juvenile|male|female|"
    r"lab|field|raw|jpe?g|images|photos|masks|labels)$"
)


@dataclass(frozen=True)
class Labelling:
    """One entry for each photo; "" where it is not known."""

    labels: list[str]
    specimens: list[str]
    notices: list[str] = field(default_factory=list)
    rows_without_photo: list[str] = field(default_factory=list)
    columns: dict[str, dict[str, str]] = field(default_factory=dict)
    """A table's other columns, each with its values by the photos' paths."""

    def columns_of(self, paths: Sequence[str]) -> dict[str, list[str]]:
        return {name: [it.get(path, "") for path in paths] for name, it in self.columns.items()}


def from_folders(paths: Sequence[str]) -> Labelling:
    """A photo's species is its first folder with a scientific name.

    If most have none, species are the first level at which folders differ.

    >>> found = from_folders(["trip/Acer_rubrum/tree 1/a.jpg", "trip/Fagus sylvatica/b.jpg"])
    >>> found.labels, found.specimens
    (['Acer rubrum', 'Fagus sylvatica'], ['Acer_rubrum/tree 1', ''])
    """
    folders = [
        [part for part in PurePosixPath(path).parts[:-1] if part.casefold() not in SPLIT_FOLDERS]
        for path in paths
    ]
    shared = sum(
        1 for _ in takewhile(lambda level: len({*level}) == 1, zip(*folders, strict=False))
    )
    latin = [_scientific_folder(path, shared) for path in folders]
    depths = Counter(found[0] for found in latin if found)
    if 2 * depths.total() > len(paths):
        usual = depths.most_common(1)[0][0]
    else:
        latin = [None] * len(paths)
        levels = [
            {path[at] for path in folders if path[at:]} for at in range(max(map(len, folders)))
        ]
        usual = next((at for at, names in enumerate(levels) if len(names) > 1), 0)
        if repeated := _in_repeated_folders(paths, folders, usual):
            return repeated
    labels, specimens = [], []
    for path, found in zip(folders, latin, strict=True):
        at, label = found or (usual, folder_name(path[usual]) if path[usual:] else "")
        labels.append(label)
        specimens.append("/".join(path[at : at + 2]) if path[at + 1 :] else "")
    if any(specimens) and not could_be_specimens(specimens):
        notice = "The folders inside each species’ hold too many photos to be taken as specimens."
        return Labelling(labels, [""] * len(paths), [notice])
    return Labelling(labels, specimens)


def _in_repeated_folders(
    paths: Sequence[str], folders: list[list[str]], depth: int
) -> Labelling | None:
    """As in color/Oak and grey/Oak, or north/Oak and south/Oak, but not Oak/leaf and Elm/leaf."""
    inside: dict[str, set[str]] = defaultdict(set)
    for path in folders:
        inside[path[depth] if path[depth:] else ""].update(path[depth + 1 : depth + 2])
    uses = Counter(name for names in inside.values() for name in names)
    repeated = [name for name, count in uses.items() if count > 1]
    n_nested = sum(len(path) > depth + 1 for path in folders)
    if len(repeated) < 2 or 2 * len(repeated) <= len(uses) or 2 * n_nested <= len(paths):
        return None
    are_renditions = any(map(_RENDITION.fullmatch, inside))
    if not are_renditions and 2 * sum(bool(_PART.search(it)) for it in repeated) >= len(repeated):
        return None
    labels = [folder_name(path[depth + 1]) if path[depth + 1 :] else "" for path in folders]
    # One shot in several renditions must be held out whole.
    stems = (PurePosixPath(path).stem.removesuffix("_final_masked") for path in paths)
    shots = [f"{label}/{stem}" * are_renditions for label, stem in zip(labels, stems, strict=True)]
    notice = (
        f"The folders {some_of(sorted(filter(None, inside)))} each hold the same folders, so those "
        "inner ones are taken as the classes. If that is wrong, give the labels in a table."
    )
    return Labelling(labels, shots, [notice])


def folder_name(folder: str) -> str:
    """
    >>> folder_name("00042_Plantae_Tracheophyta_Pinopsida_Pinales_Pinaceae_Pinus_mugo")
    'Pinus mugo'
    """
    if lineage := _WHOLE_LINEAGE.fullmatch(folder):
        folder = lineage[1]
    return " ".join(folder.replace("_", " ").split())


def _scientific_folder(folders: Sequence[str], shared: int) -> tuple[int, str] | None:
    """Its depth and name. The name may follow a number, be in any case, or span two folders."""
    # Those that all photos share come last: “Flora iberica” is more likely a title.
    for at in [*range(shared, len(folders)), *reversed(range(shared))]:
        name = re.sub(r"^\d+\W+", "", folder_name(folders[at]))
        if at and name.islower() and name.isalpha():
            genus = folders[at - 1]
            name = f"{genus} {name}" if genus.isalpha() and genus.istitle() else name
        words = name.split()
        as_latin = SpeciesName.of(" ".join(words[:2]).capitalize())
        if SpeciesName.of(name).is_scientific:
            return at, name
        if as_latin.is_scientific:
            return at, " ".join([as_latin.bare, *words[2:]])
    return None


def could_be_specimens(folders: Sequence[str]) -> bool:
    """As against one folder for all of a species' photos, or for each organ."""
    return median(Counter(filter(None, folders)).values()) <= _MOST_PHOTOS_OF_A_SPECIMEN
