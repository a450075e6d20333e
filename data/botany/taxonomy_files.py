"""A taxonomy from a table of ranks, or from parent,child rows."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from os import PathLike

from shortlist.core import InputError, Taxonomy
from shortlist.core.names.class_names import name_key, some_of
from shortlist.core.scores.validation import means_missing
from shortlist.data.botany.species_tables import names_in
from shortlist.data.source import Source
from shortlist.data.tables.table_files import Table, header_key, read_table

_RANKS = (
    "domain", "kingdom", "subkingdom", "division", "phylum", "subphylum", "class", "subclass",
    "superorder", "order", "suborder", "superfamily", "family", "subfamily", "tribe", "subtribe",
    "genus", "subgenus", "section", "series",
)  # fmt: skip
_ABOUT_A_SPECIES = (
    "author", "common", "vernacular", "note", "remark", "comment", "status", "epithet", "count",
    "rank", "source",
)  # fmt: skip
_PARENTS, _CHILDREN = ("parent", "parent name", "parent id"), ("child", "child name", "child id")
_NESTED_ENOUGH = 0.9


def read_taxonomy(path: str | PathLike[str], classes: Sequence[str] | None = None) -> Taxonomy:
    """Read a taxonomy from a table with a column for each rank, or with parent and child.

    Args:
        path: A CSV, Excel or Parquet file.
        classes: The classes to place in it, in order. By default, the file's own.

    Returns:
        The taxonomy. Its `notices` and `unplaced` say what did not fit.

    Examples:
        >>> rows = ["genus,species", "Acer,Acer rubrum", "Ulmus,Ulmus minor"]
        >>> _ = Path("trees.csv").write_text("\\n".join(rows))
        >>> shortlist.data.read_taxonomy("trees.csv").lineages
        (('Acer',), ('Ulmus',))
    """
    taxonomy = taxonomy_in(Source.at(path))
    return taxonomy if classes is None else taxonomy.over(classes)


def taxonomy_in(source: Source) -> Taxonomy:
    with source.blamed():
        table = read_table(source)
        if (parent := table.find(*_PARENTS)) and len(table.names) > 1:
            return _from_edges(*_edges_in(table, parent[0]))
        known = table.find(*_RANKS, "species", "scientific name", "label", "name", "group")
        if not known and source.suffix != ".parquet":
            rows = read_table(source, header=False)
            columns = [_cells(rows, at) for at in range(len(rows.names))]
            if len(columns) == 2 and ({*columns[0]} & {*columns[1]}) - {""}:
                # A parent has many children, so the parents are the column that repeats more.
                return _from_edges(*sorted(columns, key=lambda column: len(set(column))))
            if any(column[0] in column[1:] for column in columns if column[0]):  # It is no header.
                table = replace(rows, names=[f"level {at + 1}" for at in range(len(columns))])
        return _from_ranks(table)


def _cells(table: Table, column: int) -> list[str]:
    """Under each name's first spelling."""
    names = [" ".join(cell.split()) for cell in table.text(column)]
    first = {name_key(name): name for name in reversed(names)}
    return ["" if means_missing(name) or name == "-" else first[name_key(name)] for name in names]


def _edges_in(table: Table, parent: int) -> tuple[list[str], list[str]]:
    """Parents and children, by name even where a parent is given by its id."""
    parents = _cells(table, parent)
    likeliest = [*table.find(*_CHILDREN, "name", "id"), *range(len(table.names))]
    columns = {at: _cells(table, at) for at in likeliest if at != parent}
    key = max(columns, key=lambda at: len({*columns[at]} & {*parents} - {""}))
    named = table.find("name", "scientific name", "child name")
    if not named or key in named:
        return parents, columns[key]
    uses = Counter(columns[named[0]])
    name_of = {
        species_key: name if name and uses[name] == 1 else f"{name} ({species_key})"
        for species_key, name in zip(columns[key], columns[named[0]], strict=True)
        if species_key
    }
    return [name_of.get(parent, parent) for parent in parents], [
        name_of.get(cell, "") for cell in columns[key]
    ]


def _from_edges(parents: list[str], children: list[str]) -> Taxonomy:
    above: dict[str, list[str]] = {}
    for parent, child in dict.fromkeys(zip(parents, children, strict=True)):
        if child:
            above.setdefault(child, []).extend([parent] * bool(parent))
    try:
        top_first = list(TopologicalSorter(above).static_order())
    except CycleError as error:
        raise InputError(
            f"These are each other’s ancestors: {' → '.join(error.args[1])}. "
            "Remove one of their rows."
        ) from error
    paths: dict[str, tuple[str, ...]] = {}
    for name in top_first:
        paths[name] = (*paths[above[name][0]], above[name][0]) if above.get(name) else ()
    groups = {parents[0] for parents in above.values() if parents}
    classes = [name for name in dict.fromkeys([*children, *parents]) if name and name not in groups]
    depth = max(len(paths.get(name, ())) for name in classes)
    lineages = tuple((paths.get(name, ()) + ("",) * depth)[:depth] for name in classes)
    notices = _first_kept([name for name, parents in above.items() if len(parents) > 1])
    ranks = tuple(f"level {at + 1}" for at in range(depth))
    return Taxonomy(tuple(classes), ranks, lineages, notices=notices)


def _first_kept(names: Sequence[str]) -> tuple[str, ...]:
    return (f"Listed under two parents, and kept under the first: {some_of(names)}.",) * bool(names)


def _from_ranks(table: Table) -> Taxonomy:
    cells = {at: _cells(table, at) for at in range(len(table.names))}
    known = table.find(*_RANKS)
    names = names_in(table)
    # A column called "class" is a rank, unless nothing is finer.
    if names is None or any(names == cells[at] and _is_coarser(at, cells) for at in known):
        names = max(reversed(cells.values()), key=lambda column: len(set(column)))
    keys, own_columns = [*map(name_key, names)], table.find("species", "specific epithet")
    others = [at for at in cells if [*map(name_key, cells[at])] != keys and at not in own_columns]
    ranks = [at for at in known if at in others]
    for at in others:
        if at not in known and _could_be_a_rank(table.names[at], cells[at]):
            place = sum(
                _distinct(cells[rank]) < _distinct(cells[at])
                or (_distinct(cells[rank]) == _distinct(cells[at]) and rank < at)
                for rank in ranks
            )
            wider = [cells[rank] for rank in ranks[:place] if rank in known]
            finer = [cells[rank] for rank in ranks[place:] if rank in known]
            if all(_nests(cells[at], column) for column in wider) and all(
                _nests(column, cells[at]) for column in finer
            ):
                ranks.insert(place, at)
    if not ranks:
        raise InputError(
            f"None of the columns {some_of(table.names)} groups the classes. Give a column for "
            "each rank, such as family, genus and species, or the columns parent and child."
        )

    rows = _gaps_filled(list(zip(*(cells[at] for at in ranks), strict=True)))
    lineages: dict[str, tuple[str, ...]] = {}
    twice = []
    for name, lineage in zip(names, rows, strict=True):
        name = name or next(filter(None, reversed(lineage)), "")  # A branch that ends early.
        if name and lineages.setdefault(name, lineage) != lineage:
            twice.append(name)
    ignored = [table.names[at] or "(unnamed)" for at in others if at not in ranks]
    notices = (*table.notices, *_first_kept(twice))
    notices += (f"Columns not taken as ranks: {some_of(ignored)}.",) * bool(ignored)
    if blank := sum(not any(lineage) for lineage in lineages.values()):
        notices += (f"Every rank is blank for {blank:,} of the classes. Fill in any merged cells.",)
    titles = tuple(table.names[at].lower() for at in ranks)
    return Taxonomy(tuple(lineages), titles, tuple(lineages.values()), notices=notices)


def _distinct(column: list[str]) -> int:
    return len(set(column) - {""})


def _is_coarser(at: int, cells: dict[int, list[str]]) -> bool:
    return _distinct(cells[at]) < max(map(_distinct, cells.values()))


def _could_be_a_rank(header: str, column: list[str]) -> bool:
    if re.search(r"(?i:[ _.-](id|key|code|no))$|[a-z](ID|Id|Key)$", header):
        return False
    repeats = _distinct(column) < sum(map(bool, column))
    return (
        repeats
        and bool(header)
        and not any(word in header_key(header) for word in _ABOUT_A_SPECIES)
    )


def _nests(finer: list[str], wider: list[str]) -> bool:
    parents = Counter(
        child for child, parent in {*zip(finer, wider, strict=True)} if child and parent
    )
    return sum(count == 1 for count in parents.values()) >= _NESTED_ENOUGH * len(parents)


def _gaps_filled(rows: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    """A genus whose family is blank in one row has the family that its other rows agree on."""
    lineages = [list(row) for row in rows]
    for finer in reversed(range(len(lineages[0]))):
        for wider in range(finer):
            parents: dict[str, set[tuple[str, ...]]] = {}
            for ancestors in lineages:
                if ancestors[finer] and ancestors[wider]:
                    parents.setdefault(ancestors[finer], set()).add(tuple(ancestors[: wider + 1]))
            for ancestors in lineages:
                if not ancestors[wider] and len(found := parents.get(ancestors[finer], set())) == 1:
                    (path,) = found
                    if all(
                        mine in ("", theirs) for mine, theirs in zip(ancestors, path, strict=False)
                    ):
                        ancestors[wider] = path[-1]
    return [tuple(ancestors) for ancestors in lineages]
