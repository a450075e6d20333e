"""Which species a checklist's table says are present, and what else it says of them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import compress

from shortlist.core.names.class_names import some_of
from shortlist.core.names.species import SpeciesName
from shortlist.core.names.taxon_names import with_whole_genera
from shortlist.core.scores.validation import means_missing
from shortlist.data.botany.species_tables import names_in, without_shifted_rows
from shortlist.data.tables.table import Table, header_key

_COMMON = (
    "common name", "common names", "vernacular name", "vernacular", "english name",
    "preferred common name", "local name",
)  # fmt: skip
_ACCEPTED = (
    "accepted name usage", "accepted scientific name", "accepted name", "current name",
    "valid name",
)  # fmt: skip
_PRESENCE = ("occurrence status", "presence", "present")
_COUNTS = ("individual count", "organism quantity", "count", "abundance")
_ABSENT = {"absent", "notdetected", "notpresent", "notfound", "excluded", "no", "false", "0", "00"}
_NOT_SEEN = _ABSENT | {"", "na"}
_PLOT = re.compile(r"(?i)(plot|quadrat|relev[eé]|transect|site)[ _.-]*[a-z]?\d+")


@dataclass(frozen=True)
class Checklist:
    names: list[str]
    """Each comes once."""
    notices: list[str]
    common_names: dict[str, str] = field(default_factory=dict)
    """By the name on the list."""
    higher_taxa: dict[str, dict[str, str]] = field(default_factory=dict)
    """By genus: its “kingdom” and “family”, where given."""


def listed(names: Iterable[str], notices: Iterable[str]) -> Checklist:
    distinct = dict.fromkeys(filter(None, (" ".join(name.split()) for name in names)))
    wrong = [name for name in distinct if SpeciesName.of(name).is_misapplied]
    notices = [*notices, *_left_out("misapplied", wrong)]
    return Checklist([name for name in distinct if name not in wrong], notices)


def in_rows(table: Table) -> Checklist:
    """A synonym stands for its accepted name too, and a misapplied name for that alone."""
    names, skipped = without_shifted_rows(table, names_in(table) or [""] * len(table.cells))
    present, absent, wrong = list[str](), list[str](), list[str]()
    common, higher = dict[str, str](), dict[str, dict[str, str]]()
    headers = _ACCEPTED, _COMMON, ("taxonomic status", "status"), _PRESENCE, _COUNTS
    columns = [_cells(table, *each) for each in (*headers, ("kingdom",), ("family",))]
    columns.insert(3, _in_any_plot(table))
    for name, accepted, called, status, *signs, kingdom, family in zip(
        with_whole_genera(names), *columns, strict=True
    ):
        if not name:
            continue
        if _ABSENT.intersection(map(header_key, signs)):
            absent.append(name)
            continue
        is_wrong = "misappl" in status.lower()
        (wrong if is_wrong else present).append(name)
        if (
            SpeciesName.of(accepted).latin
            and SpeciesName.of(accepted).key != SpeciesName.of(name).key
        ):
            present.append(accepted)
        for each in filter(None, [name * (not is_wrong), accepted]):
            if called and called != each:
                common.setdefault(each, called)
            taxa = {rank: it for rank, it in (("kingdom", kingdom), ("family", family)) if it}
            if taxa and (genus := SpeciesName.of(each).genus_key):
                higher[genus] = taxa | higher.get(genus, {})
    kept = set(present)
    for why, left in (("absent", absent), ("misapplied", wrong)):
        skipped += _left_out(why, [name for name in left if name not in kept])
    found = listed(present, [*table.notices, *skipped])
    common = {name: common[name] for name in found.names if name in common}
    return Checklist(found.names, found.notices, common, higher)


def _in_any_plot(table: Table) -> list[str]:
    """In a table of plots, “no” for a row with nothing in any column that could be a plot's."""
    if not any(map(_PLOT.match, table.names)):
        return ["yes"] * len(table.cells)
    columns = [table.text(at) for at in range(len(table.names))]
    is_plot = [
        _PLOT.match(name) or max(map(len, it), default=0) <= 5
        for name, it in zip(table.names, columns, strict=True)
    ]
    rows = zip(*compress(columns, is_plot), strict=True)
    return ["yes" if set(map(header_key, row)) - _NOT_SEEN else "no" for row in rows]


def are_in_header(first_row: list[str], second_row: list[str]) -> bool:
    """Whether the species head the columns, as in a table with a row for each plot."""
    above, below = (
        sum(SpeciesName.of(c).is_scientific for c in row) for row in (first_row, second_row)
    )
    return above >= 2 and not below and 2 * sum(len(c) <= 5 for c in second_row) > len(second_row)


def in_header(table: Table) -> Checklist:
    present, absent = list[str](), list[str]()
    is_scientific = [SpeciesName.of(name).is_scientific for name in table.names]
    for at, name in enumerate(table.names):
        if SpeciesName.of(name).is_binomial and any(is_scientific[: at + 2]):
            is_seen = set(map(header_key, table.text(at))) - _NOT_SEEN
            (present if is_seen else absent).append(name)
    return listed(present, [*table.notices, *_left_out("absent", absent)])


def _cells(table: Table, *headers: str) -> list[str]:
    found = table.find(*headers)
    cells = table.text(found[0]) if found else [""] * len(table.cells)
    return ["" if means_missing(cell) else " ".join(cell.split()) for cell in cells]


def _left_out(why: str, names: list[str]) -> list[str]:
    distinct = [*dict.fromkeys(names)]
    return [f"Left out {len(distinct):,} as {why}: {some_of(distinct).rstrip('.')}."] * bool(names)
