"""A taxonomy from a table with a column for each rank."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from shortlist.core import InputError, Taxonomy
from shortlist.core.names.class_names import loose_key, some_of
from shortlist.core.names.species import are_scientific
from shortlist.data.botany.ranks import first_kept, rank_columns, taxa_in
from shortlist.data.botany.species_tables import names_in
from shortlist.data.tables.table import Table, header_key

_ABOUT_A_SPECIES = re.compile(
    "author|common|vernacular|note|remark|comment|status|epithet|count(?![ry])|rank|source"
)
_PLACE_OR_PERSON = re.compile(
    "recordedby|identifiedby|collector|observer|recorder|photographer|user|locality|location|place"
    "|site|plot|country|county|state|province|region|area"
)
# Only the exports of GBIF, iNaturalist, Kew and herbaria have these, among dozens of others.
_OF_AN_EXPORT = (
    "gbif id", "occurrence id", "catalog number", "recorded by", "user login",
    "iconic taxon name", "plant name id", "taxon rank",
)  # fmt: skip
_ALWAYS_KNOWN = ("order", "family", "genus")
_NESTED_ENOUGH = 0.9


def from_ranks(table: Table) -> Taxonomy:
    known = rank_columns(table)
    is_export = bool(table.find(*_OF_AN_EXPORT))
    names = names_in(table)
    read = known if is_export and names else range(len(table.names))
    cells = {at: taxa_in(table, at) for at in read}
    # A column called "class" is a rank, unless nothing is finer.
    if names is None or any(names == cells[at] and _is_coarser(at, cells) for at in known):
        names = max(reversed(cells.values()), key=lambda column: len(set(column)))
    keys, own_columns = [*map(loose_key, names)], table.find("species", "specific epithet")
    others = [at for at in cells if [*map(loose_key, cells[at])] != keys and at not in own_columns]
    scientific = are_scientific(tuple(filter(None, names)))
    # Other things than species, such as towns, may well be grouped by place.
    personal = [
        at for at in others if scientific and _PLACE_OR_PERSON.search(header_key(table.names[at]))
    ]
    ranks = [at for at in known if at in others]
    for at in others:
        if at not in (*known, *personal) and _could_be_a_rank(table.names[at], cells[at]):
            _insert_if_nested(at, ranks, cells, known)

    notices = list(table.notices)
    titles = [known.get(at) or table.names[at].lower() for at in ranks]
    unused = [at for at in others if at not in (*ranks, *personal)]
    unusual = [at for at in ranks if scientific and known and at not in known]
    for lead, columns in {
        "Columns not taken as ranks": unused,
        "Columns not taken as ranks, as they hold places or people": personal,
        "Taken as ranks, though unusual ones, so remove any that hold places or people": unusual,
    }.items():
        if columns:
            notices.append(
                f"{lead}: {some_of([table.names[at] or '(unnamed)' for at in columns])}."
            )
    if not ranks and scientific and (is_export or personal):
        notices.append("No column is a rank, so each name’s first word is taken as its genus.")
        genera = Taxonomy.from_names([*dict.fromkeys(filter(None, names))])
        return replace(genera, notices=tuple(notices))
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
    notices += [*first_kept(twice), *_doubts(titles, list(lineages.values()))]
    return Taxonomy(
        tuple(lineages), tuple(titles), tuple(lineages.values()), notices=tuple(notices)
    )


def _insert_if_nested(
    at: int, ranks: list[int], cells: dict[int, list[str]], known: dict[int, str]
) -> None:
    place = sum((_distinct(cells[rank]), rank) < (_distinct(cells[at]), at) for rank in ranks)
    wider = (_nests(cells[at], cells[rank]) for rank in ranks[:place] if rank in known)
    finer = (_nests(cells[rank], cells[at]) for rank in ranks[place:] if rank in known)
    if all(wider) and all(finer):
        ranks.insert(place, at)


def _doubts(ranks: list[str], lineages: list[tuple[str, ...]]) -> Iterator[str]:
    """Blanks that merged cells leave, and groups that a slip has split."""
    if blank := sum(not any(lineage) for lineage in lineages):
        yield f"Every rank is blank for {blank:,} of the classes. Fill in any merged cells."
    for depth, rank in enumerate(ranks):
        gaps = sum(any(lineage) and not lineage[depth] for lineage in lineages)
        if gaps and rank in _ALWAYS_KNOWN:
            yield f"The {rank} is blank for {gaps:,} of the classes. Fill in any merged cells."
        pairs = dict.fromkeys(lineage[depth : depth + 2] for lineage in lineages)
        uses = Counter(pair[1] for pair in pairs if len(pair) == 2 and all(pair))
        if split := [name for name, parents in uses.items() if parents > 1]:
            yield (
                f"These stand under two groups at the rank of {rank}, and so are split in two: "
                f"{some_of(split)}. Check the spelling of those groups."
            )


def _distinct(column: list[str]) -> int:
    return len(set(column) - {""})


def _is_coarser(at: int, cells: dict[int, list[str]]) -> bool:
    return _distinct(cells[at]) < max(map(_distinct, cells.values()))


def _could_be_a_rank(header: str, column: list[str]) -> bool:
    if re.search(r"(?i:[ _.-](id|key|code|no))$|[a-z](ID|Id|Key)$", header):
        return False
    repeats = _distinct(column) < sum(map(bool, column))
    return repeats and bool(header) and not _ABOUT_A_SPECIES.search(header_key(header))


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
