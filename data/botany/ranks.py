"""What the readers of taxonomies share: the usual ranks, and one spelling for each name."""

import re
from collections.abc import Sequence

from shortlist.core.names.class_names import loose_key, some_of
from shortlist.core.scores.validation import means_missing
from shortlist.data.tables.table import Table

RANKS = (
    "domain", "kingdom", "subkingdom", "division", "phylum", "subphylum", "class", "subclass",
    "superorder", "order", "suborder", "superfamily", "family", "subfamily", "tribe", "subtribe",
    "genus", "subgenus", "section", "series",
)  # fmt: skip


def rank_columns(table: Table) -> dict[int, str]:
    """Widest first. iNaturalist heads its families “taxon_family_name”."""
    return {at: rank for rank in RANKS for at in table.find(rank, f"taxon {rank} name")}


def taxa_in(table: Table, column: int) -> list[str]:
    """Under each name's first spelling, or one without a stray full stop."""
    # pandas writes the id 3 as 3.0 once a cell in its column is empty.
    names = [re.sub(r"^(\d+)\.0$", r"\1", " ".join(cell.split())) for cell in table.text(column)]
    first: dict[str, str] = {}
    for name in sorted(dict.fromkeys(names), key=lambda name: name.endswith(".")):
        first.setdefault(loose_key(name), name)
    spelling = {name: first[loose_key(name)] for name in set(names)}
    return ["" if means_missing(name) or name == "-" else spelling[name] for name in names]


def first_kept(names: Sequence[str]) -> tuple[str, ...]:
    return (f"Listed under two parents, and kept under the first: {some_of(names)}.",) * bool(names)
