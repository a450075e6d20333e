"""Which species and which specimen each photo shows, from its folders or from a table."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from statistics import median

from shortlist.core import InputError
from shortlist.core.names import name_key
from shortlist.core.species import SpeciesIndex, SpeciesName, are_scientific
from shortlist.data import tables
from shortlist.data.photos import Photo
from shortlist.data.source import Source
from shortlist.data.species_tables import read_photo_table
from shortlist.workflows.attach import match_ids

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

    A table among the photos is used if it names them.
    """
    inside = [p for p in photos if PurePosixPath(p.name).suffix.lower() in tables.SUFFIXES]
    pictures = [photo for photo in photos if photo not in inside]
    if not pictures:
        raise InputError("There are tables here, but no photos. Give the photos too.")
    paths = [photo.name for photo in pictures]
    if table is not None:
        return pictures, from_table(paths, table)
    by_folder = from_folders(paths)
    for photo in inside[:5]:
        try:
            by_table = from_table(paths, Source(photo.name, photo.read()))
        except InputError:
            if len(set(by_folder.labels) - {""}) < 2 and len(inside) == 1:
                raise
        else:
            return pictures, by_table
    return pictures, by_folder


def from_folders(paths: Sequence[str]) -> Labelling:
    """Species are the first folders that have scientific names or, failing that, that differ.

    >>> found = from_folders(["trip/Acer_rubrum/tree 1/a.jpg", "trip/Fagus sylvatica/b.jpg"])
    >>> found.labels, found.specimens
    (['Acer rubrum', 'Fagus sylvatica'], ['Acer_rubrum/tree 1', ''])
    """
    folders = [
        [part for part in PurePosixPath(path).parts[:-1] if part.casefold() not in _SPLITS]
        for path in paths
    ]
    levels = [
        tuple(dict.fromkeys(own[depth] for own in folders if len(own) > depth))
        for depth in range(max(map(len, folders)))
    ]
    scientific = [depth for depth, names in enumerate(levels) if are_scientific(names)]
    varied = [depth for depth, names in enumerate(levels) if len(names) > 1]
    at = ([depth for depth in scientific if depth in varied] or scientific or varied or [0])[0]
    labels = [" ".join(own[at].replace("_", " ").split()) if own[at:] else "" for own in folders]
    specimens = ["/".join(own[at : at + 2]) if own[at + 1 :] else "" for own in folders]
    if any(specimens) and not _could_be_specimens(specimens):
        notice = "The folders inside each species’ hold too many photos to be taken as specimens."
        return Labelling(labels, [""] * len(paths), [notice])
    return Labelling(labels, specimens)


def _could_be_specimens(folders: Sequence[str]) -> bool:
    """As against one folder for all of a species' photos, or for each organ."""
    return median(Counter(filter(None, folders)).values()) <= _MOST_PHOTOS_OF_A_SPECIMEN


def from_table(paths: Sequence[str], source: Source) -> Labelling:
    table = read_photo_table(source)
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
    """Each label under the commonest spelling of its name. Different authorities stay apart.

    >>> one_spelling(["Acer rubrum L.", "acer rubrum", "Acer rubrum L.", "Fagus sylvatica"])[1]
    'Acer rubrum L.'
    """
    spellings = [label for label, _ in Counter(filter(None, labels)).most_common()]
    first: dict[str, str] = {}
    for label in spellings:
        first.setdefault(name_key(label), label)
    if are_scientific(tuple(first.values())):
        authored = [label for label in first.values() if SpeciesName.of(label).authority]
        homonyms = Counter(SpeciesName.of(label).key for label in authored)
        full = {SpeciesName.of(label).key: label for label in authored}
        for key, label in first.items():
            if homonyms[bare := SpeciesName.of(label).key] == 1:
                first[key] = full[bare]
    return [first[name_key(label)] if label else "" for label in labels]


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
    return labels, specimens, ["" if own else name for own, name in zip(labels, names, strict=True)]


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
