"""A taxonomy from rows that each give a taxon and its parent."""

from collections import Counter
from collections.abc import Mapping
from graphlib import CycleError, TopologicalSorter

from shortlist.core import InputError, Taxonomy
from shortlist.core.names.species import SpeciesName
from shortlist.data.botany.ranks import RANKS, first_kept, rank_columns, taxa_in
from shortlist.data.tables.table import Table

_PARENTS = ("parent", "parent name", "parent id")
_PARENTS_IN_DATABASES = ("parent taxon id", "parent name usage id", "parent key", "parent tax id")
_CHILDREN = ("child", "child name", "child id", "name", "id", "taxon id")
_INATURALIST_LEVELS = {
    "70": "kingdom", "60": "phylum", "57": "subphylum", "50": "class", "47": "subclass",
    "43": "superorder", "40": "order", "37": "suborder", "33": "superfamily", "30": "family",
    "27": "subfamily", "25": "tribe", "24": "subtribe", "20": "genus", "15": "subgenus",
    "13": "section", "10": "species",
}  # fmt: skip


def parent_column(table: Table) -> int | None:
    """A database's export may also have a column for each rank, which says more."""
    found = table.find(*_PARENTS, *_PARENTS_IN_DATABASES * (len(rank_columns(table)) < 2))
    return found[0] if found and len(table.names) > 1 else None


def from_parents(table: Table, parent: int) -> Taxonomy:
    """Taxa go by name even where a parent is given by its id."""
    parents = taxa_in(table, parent)
    likeliest = [*table.find(*_CHILDREN), *range(len(table.names))]
    columns = {at: taxa_in(table, at) for at in likeliest if at != parent}
    keys = max(columns.values(), key=lambda column: len({*column} & {*parents} - {""}))
    for at in table.find("accepted name usage id")[:1]:  # A synonym stands with its accepted name.
        rows = zip(parents, columns[at], keys, strict=True)
        parents = [above or accepted * (accepted != key) for above, accepted, key in rows]
    ranks = [""] * len(keys)
    for at in table.find("taxon rank", "rank", "rank level")[:1]:
        ranks = [_INATURALIST_LEVELS.get(cell, cell.lower()) for cell in taxa_in(table, at)]
    named = table.find("name", "canonical name", "scientific name", "child name")
    names = [*map(_without_authority, columns[named[0]] if named else keys, ranks)]
    uses = Counter(name for _, name in {*zip(keys, names, strict=True)})
    name_of = {
        key: name if name and uses[name] == 1 else f"{name} ({key})"
        for key, name in zip(keys, names, strict=True)
        if key
    }
    children = [name_of.get(key, "") for key in keys]
    rank_of = dict(zip(children, ranks, strict=True))
    return from_edges([name_of.get(key, key) for key in parents], children, rank_of)


def _without_authority(name: str, rank: str) -> str:
    is_one_word = rank in RANKS[: RANKS.index("genus") + 1] and name[:1].isalpha()
    return SpeciesName.of(name).bare if is_one_word else name


def from_edges(parents: list[str], children: list[str], rank_of: Mapping[str, str]) -> Taxonomy:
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
    taxa = [name for name in dict.fromkeys([*children, *parents]) if name]
    classes = [name for name in taxa if name not in groups or rank_of.get(name) == "species"]
    notices = first_kept([name for name, parents in above.items() if len(parents) > 1])
    used = {rank_of.get(group) for group in groups}
    if ranks := tuple(rank for rank in RANKS if rank in used):
        ancestors = ({rank_of.get(g): g for g in (*paths.get(name, ()), name)} for name in classes)
        lineages = tuple(tuple(found.get(rank, "") for rank in ranks) for found in ancestors)
    else:
        depth = max(len(paths.get(name, ())) for name in classes)
        ranks = tuple(f"level {at + 1}" for at in range(depth))
        lineages = tuple((paths.get(name, ()) + ("",) * depth)[:depth] for name in classes)
    return Taxonomy(tuple(classes), ranks, lineages, notices=notices)
