"""Photos' labels, to train a model on or to set beside one's classes."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from shortlist.core import InputError
from shortlist.core.names.class_names import name_key
from shortlist.core.names.matching import NameIndex
from shortlist.data.photos.finding import Photo
from shortlist.data.source import Source
from shortlist.data.tables import table_files
from shortlist.data.unpacking import COMPRESSED
from shortlist.workflows.photos.folder_labels import (
    Labelling,
    could_be_specimens,
    folder_name,
    from_folders,
)
from shortlist.workflows.photos.keyword_labels import from_keywords
from shortlist.workflows.photos.table_labels import from_table, from_tables_among


def label_photos(photos: Sequence[Photo], table: Source | None) -> tuple[list[Photo], Labelling]:
    """The photos without any tables among them, and their labels."""
    endings = (*table_files.SUFFIXES, *COMPRESSED)
    pictures = [photo for photo in photos if not photo.name.lower().endswith(endings)]
    if not pictures:
        raise InputError("There are tables here, but no photos. Give the photos too.")
    paths = [photo.name for photo in pictures]
    if table is not None:
        return pictures, from_table(paths, table)
    tables = [file for file in photos if file.name.lower().endswith(endings)]
    by_folder = from_folders(paths)
    return pictures, from_tables_among(
        paths, tables, from_keywords(pictures, by_folder) or by_folder
    )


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


@dataclass(frozen=True)
class ClassLabels:
    """One entry for each photo."""

    labels: list[str | None]
    specimens: list[str]
    unknown: list[str]
    """The name that it was given, where the model has no such class."""
    notices: list[str]
    columns: dict[str, list[str]]


def labels_among(
    paths: Sequence[str],
    classes: Sequence[str],
    synonyms: Sequence[Sequence[str]],
    table: Source | None = None,
) -> ClassLabels:
    """Which of a model's classes each photo shows.

    Without a table, its label is its nearest folder that names one class.

    >>> found = labels_among(["oak/a/1.jpg", "Fir/2.jpg", "3.jpg"], ["Oak", "Elm"], [[], []])
    >>> found.labels, found.specimens, found.unknown
    (['Oak', None, None], ['oak/a', '', ''], ['', 'Fir', ''])
    """
    class_named = _class_finder(classes, synonyms)
    labels: list[str | None]
    if table is not None:
        given = from_table(paths, table)
        labels, specimens, names = [*map(class_named, given.labels)], given.specimens, given.labels
        notices, columns = given.notices, given.columns_of(paths)
    else:
        labels, specimens, names, notices, columns = [], [], [], [], {}
        for path in paths:
            folders = PurePosixPath(path).parts[:-1]
            at = next((at for at in reversed(range(len(folders))) if class_named(folders[at])), -1)
            labels.append(class_named(folders[at]) if at >= 0 else None)
            specimens.append("/".join(folders[: at + 2]) if 0 <= at < len(folders) - 1 else "")
            names.append(folders[-1] if folders else "")
        if any(specimens) and not could_be_specimens(specimens):
            specimens = [""] * len(paths)
    unknown = ["" if label else name for label, name in zip(labels, names, strict=True)]
    return ClassLabels(labels, specimens, unknown, notices, columns)


def _class_finder(
    classes: Sequence[str], synonyms: Sequence[Sequence[str]]
) -> Callable[[str], str | None]:
    index = NameIndex(classes)
    by_synonym: dict[str, set[int]] = {}
    for column, others in enumerate(synonyms):
        for other in others:
            by_synonym.setdefault(name_key(other), set()).add(column)

    def class_named(name: str) -> str | None:
        found = index.columns(name) or index.columns(folder_name(name))
        found = found or sorted(by_synonym.get(name_key(name), set()))
        return classes[min(found)] if name and len(found) == 1 else None

    return class_named
