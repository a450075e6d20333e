"""Which species and which specimen each photo shows, from its folders or from a table."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import PurePosixPath
from statistics import median

from shortlist.core import InputError
from shortlist.core.names.class_names import name_key
from shortlist.core.names.species import SpeciesIndex, SpeciesName
from shortlist.data.botany.species_tables import read_photo_table
from shortlist.data.photos.finding import Photo
from shortlist.data.source import Source
from shortlist.data.tables import table_files
from shortlist.workflows.photos.picture_matching import match_ids

_SPLITS = {"train", "training", "val", "valid", "validation", "test", "testing"}
_MOST_PHOTOS_OF_A_SPECIMEN = 20


@dataclass(frozen=True)
class Labelling:
    """One entry for each photo; "" where it is not known."""

    labels: list[str]
    specimens: list[str]
    notices: list[str] = field(default_factory=list)
    rows_without_photo: list[str] = field(default_factory=list)


def label_photos(photos: Sequence[Photo], table: Source | None) -> tuple[list[Photo], Labelling]:
    """The photos without any tables among them, and their labels.

    A table among the photos is used if it gives their species.
    """
    inside = [p for p in photos if PurePosixPath(p.name).suffix.lower() in table_files.SUFFIXES]
    pictures = [photo for photo in photos if photo not in inside]
    if not pictures:
        raise InputError("There are tables here, but no photos. Give the photos too.")
    paths = [photo.name for photo in pictures]
    if table is not None:
        return pictures, from_table(paths, table)
    by_folder = from_folders(paths)
    has_folders = len(set(by_folder.labels) - {""}) > 1
    for photo in inside[:5]:
        try:
            source = Source(photo.name, photo.read())
            return pictures, from_table(paths, source, may_guess=not has_folders)
        except InputError:
            if not has_folders and len(inside) == 1:
                raise
    return pictures, by_folder


def from_folders(paths: Sequence[str]) -> Labelling:
    """A photo's species is its first folder with a scientific name.

    If most have none, species are the first level at which folders differ.

    >>> found = from_folders(["trip/Acer_rubrum/tree 1/a.jpg", "trip/Fagus sylvatica/b.jpg"])
    >>> found.labels, found.specimens
    (['Acer rubrum', 'Fagus sylvatica'], ['Acer_rubrum/tree 1', ''])
    """
    folders = [
        [part for part in PurePosixPath(path).parts[:-1] if part.casefold() not in _SPLITS]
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
    labels, specimens = [], []
    for path, found in zip(folders, latin, strict=True):
        at, label = found or (usual, _tidy(path[usual]) if path[usual:] else "")
        labels.append(label)
        specimens.append("/".join(path[at : at + 2]) if path[at + 1 :] else "")
    if any(specimens) and not _could_be_specimens(specimens):
        notice = "The folders inside each species’ hold too many photos to be taken as specimens."
        return Labelling(labels, [""] * len(paths), [notice])
    return Labelling(labels, specimens)


def _tidy(folder: str) -> str:
    return " ".join(folder.replace("_", " ").split())


def _scientific_folder(folders: Sequence[str], shared: int) -> tuple[int, str] | None:
    """Its depth and name. The name may follow a number, be in any case, or span two folders."""
    # Those that all photos share come last: “Flora iberica” is more likely a title.
    for at in [*range(shared, len(folders)), *reversed(range(shared))]:
        name = re.sub(r"^\d+\W+", "", _tidy(folders[at]))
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


def _could_be_specimens(folders: Sequence[str]) -> bool:
    """As against one folder for all of a species' photos, or for each organ."""
    return median(Counter(filter(None, folders)).values()) <= _MOST_PHOTOS_OF_A_SPECIMEN


def from_table(paths: Sequence[str], source: Source, *, may_guess: bool = True) -> Labelling:
    table = read_photo_table(source, may_guess=may_guess)
    matched = [(match_ids(column, paths), column) for column in table.files]
    matches, files = max(matched, key=lambda pair: len(set(pair[0].values())))
    if not matches:
        raise InputError(
            f"{source.name}: No column names the photos. The first photo is “{paths[0]}” and the "
            f"first row has “{files[0]}”. Add a column of file names."
        )
    labels, specimens = [""] * len(paths), [""] * len(paths)
    for row, photo in matches.items():
        if label := table.labels[row]:
            if name_key(labels[photo] or label) != name_key(label):
                raise InputError(
                    f"{source.name}: “{files[row]}” is given as both {labels[photo]} and {label}. "
                    "Keep one."
                )
            labels[photo], specimens[photo] = label, table.specimens[row]
    unmatched = [name for row, name in enumerate(files) if row not in matches and name]
    return Labelling(labels, specimens, [f"Labels are from {source.name}."], unmatched)


def one_spelling(labels: Sequence[str]) -> list[str]:
    """Each label under the commonest spelling of its name.

    Names that differ by more than case and spacing stay apart: what looks like an authority may be
    a cultivar.

    >>> one_spelling(["Acer rubrum", "acer  rubrum", "Acer rubrum", "Acer rubrum Autumn"])[1::2]
    ['Acer rubrum', 'Acer rubrum Autumn']
    """
    first: dict[str, str] = {}
    for label, _ in Counter(labels).most_common():
        first.setdefault(name_key(label), label)
    return [first[name_key(label)] for label in labels]


def labels_among(
    paths: Sequence[str],
    classes: Sequence[str],
    synonyms: Sequence[Sequence[str]],
    table: Source | None = None,
) -> tuple[list[str | None], list[str], list[str]]:
    """For each photo: which of a model's classes it shows, its specimen, and a name that is none.

    Without a table, its label is its nearest folder that names one class.

    >>> labels_among(["oak/a/1.jpg", "Fir/2.jpg", "3.jpg"], ["Oak", "Elm"], [[], []])
    (['Oak', None, None], ['oak/a', '', ''], ['', 'Fir', ''])
    """
    class_named = _class_finder(classes, synonyms)
    labels: list[str | None]
    if table is not None:
        given = from_table(paths, table)
        labels, specimens, names = [*map(class_named, given.labels)], given.specimens, given.labels
    else:
        labels, specimens, names = [], [], []
        for path in paths:
            folders = PurePosixPath(path).parts[:-1]
            at = next((at for at in reversed(range(len(folders))) if class_named(folders[at])), -1)
            labels.append(class_named(folders[at]) if at >= 0 else None)
            specimens.append("/".join(folders[: at + 2]) if 0 <= at < len(folders) - 1 else "")
            names.append(folders[-1] if folders else "")
        if any(specimens) and not _could_be_specimens(specimens):
            specimens = [""] * len(paths)
    return (
        labels,
        specimens,
        ["" if label else name for label, name in zip(labels, names, strict=True)],
    )


def _class_finder(
    classes: Sequence[str], synonyms: Sequence[Sequence[str]]
) -> Callable[[str], str | None]:
    index = SpeciesIndex(classes)
    by_synonym: dict[str, set[int]] = {}
    for column, others in enumerate(synonyms):
        for other in others:
            by_synonym.setdefault(name_key(other), set()).add(column)

    def class_named(name: str) -> str | None:
        found = index.columns(name) or sorted(by_synonym.get(name_key(name), set()))
        return classes[min(found)] if name and len(found) == 1 else None

    return class_named
