"""Which species and which specimen each photo shows, by one table or by those among the photos."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from shortlist.core import InputError
from shortlist.core.names.class_names import name_key, some_of
from shortlist.core.names.sample_ids import IdIndex, are_file_names
from shortlist.data.botany.photo_tables import PhotoTable, open_photo_table, photo_table
from shortlist.data.photos.finding import Photo
from shortlist.data.source import Source
from shortlist.data.tables.table import Table
from shortlist.workflows.photos.folder_labels import Labelling, from_folders

_NOTES = re.compile("read.?me|licen[cs]e|citation")
_PERHAPS_NO_TABLE = (".txt", ".json")
_LABELS_IN_NAME = re.compile("label|class|species|metadata|annotation")

_Rows = tuple[PhotoTable, list[str], dict[int, int]]


def from_table(paths: Sequence[str], source: Source) -> Labelling:
    table = photo_table(source.name, open_photo_table(source))
    return _by_folder_number(table, from_folders(paths)) or _joined(paths, [_rows(table, paths)])


def from_tables_among(
    paths: Sequence[str], files: Sequence[Photo], by_folder: Labelling
) -> Labelling:
    """From the files that give the photos' species. If none does, it is `by_folder`."""
    has_folders = len(set(by_folder.labels) - {""}) > 1
    matched: list[_Rows] = []
    renamed, unused, strayed = None, list[InputError](), list[InputError]()
    for name, opened in _opened(files):
        names_photos = False
        try:
            table = photo_table(name, opened, may_guess=not has_folders)
            names_photos = any(map(are_file_names, table.keys))
            if by_number := _by_folder_number(table, by_folder):
                renamed = by_number
            else:
                matched.append(_rows(table, paths))
        except InputError as error:
            (strayed if names_photos else unused).append(error)
    found = _joined(paths, matched) if matched else renamed
    # A table of photos and species that fits no photo shows that the folders are not the labels.
    if found is None and (strayed or (unused and not has_folders)):
        raise [*strayed, *unused][0]
    found = found or by_folder
    notices = [f"A file was not used for labels. {error}" for error in [*strayed, *unused][:3]]
    return replace(found, notices=[*found.notices, *notices])


def _opened(files: Sequence[Photo]) -> Iterator[tuple[str, Table]]:
    for file in files:
        name = PurePosixPath(file.name).name.lower()
        must_be_read = not name.endswith(_PERHAPS_NO_TABLE) or bool(_LABELS_IN_NAME.search(name))
        if _NOTES.match(name):
            continue
        try:
            yield file.name, open_photo_table(Source(file.name, file.read()))
        except InputError as error:
            if must_be_read:
                raise InputError(
                    f"{error} It lies beside the photos and may give their species, so correct "
                    "it or take it out."
                ) from error


def _by_folder_number(table: PhotoTable, by_folder: Labelling) -> Labelling | None:
    """Where folders are numbered, as in Pl@ntNet-300K, a table may name each number."""
    numbers = set(by_folder.labels) - {""}
    if len(numbers) < 2 or not all(map(str.isdecimal, numbers)):
        return None
    for keys in table.keys:
        name_of = dict(zip(keys, table.labels, strict=True))
        is_map = len(name_of) == len(keys) and not any(map(are_file_names, table.keys))
        if is_map and all(name_of.get(number, number) != number for number in numbers):
            labels = [name_of[number] if number else "" for number in by_folder.labels]
            notices = [*by_folder.notices, *table.notices, f"Folders are named by {table.name}."]
            return replace(by_folder, labels=labels, notices=notices)
    return None


def _rows(table: PhotoTable, paths: Sequence[str]) -> _Rows:
    """The table, its column of files, and each row's photo. Its own folder's photos come first."""
    folder = f"{PurePosixPath(table.name).parent}/"
    beside = [at for at, path in enumerate(paths) if path.startswith(folder)]
    for scope in filter(None, (beside, range(len(paths)))):
        index = IdIndex([paths[at] for at in scope])
        matched = [(keys, found) for keys in table.keys if (found := index.match(keys))]
        if matched:
            files, found = max(matched, key=lambda pair: len(set(pair[1].values())))
            return table, files, {row: scope[at] for row, at in found.items()}
    raise InputError(
        f"{table.name}: No column names the photos. The first photo is “{paths[0]}” and the first "
        f"row has “{[*table.keys, table.labels][0][0]}”. Add a column of file names."
    )


def _joined(paths: Sequence[str], tables: Sequence[_Rows]) -> Labelling:
    labels, specimens = [""] * len(paths), [""] * len(paths)
    notices = [f"Labels are from {some_of([table.name for table, _, _ in tables])}."]
    disputed: dict[int, str] = {}
    unmatched, columns = [], dict[str, dict[str, str]]()
    for table, files, photo_of in tables:
        for row, photo in photo_of.items():
            if label := table.labels[row]:
                if name_key(labels[photo] or label) != name_key(label):
                    disputed.setdefault(
                        photo, f"“{files[row]}” as both {labels[photo]} and {label}"
                    )
                labels[photo], specimens[photo] = label, table.specimens[row] or specimens[photo]
        for header, cells in table.others.items():
            found = {paths[photo]: cells[row] for row, photo in photo_of.items() if cells[row]}
            if found and cells != files:
                columns.setdefault(header, {}).update(found)
        unmatched += [name for row, name in enumerate(files) if row not in photo_of and name]
        notices += table.notices
    for photo in disputed:
        labels[photo] = ""
    if disputed:
        notices.append(f"Left without a label, as they have two: {some_of([*disputed.values()])}.")
    if not any(labels):
        raise InputError(f"No photo gets a label. {' '.join(notices)} Correct those rows.")
    return Labelling(labels, specimens, notices, unmatched, columns)
