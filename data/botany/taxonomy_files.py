"""A taxonomy from a file, whether it has a column for each rank or parents and children."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike

from shortlist.core import Taxonomy
from shortlist.data.botany.parent_tables import from_edges, from_parents, parent_column
from shortlist.data.botany.rank_tables import from_ranks
from shortlist.data.botany.ranks import rank_columns, taxa_in
from shortlist.data.source import Source
from shortlist.data.tables.table_files import read_table


def read_taxonomy(path: str | PathLike[str], classes: Sequence[str] | None = None) -> Taxonomy:
    """Read a taxonomy from a table with a column for each rank, or with parent and child.

    Args:
        path: A table in any format that Shortlist reads, or COCO's JSON.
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
        table = read_table(source, about="classes")
        if (parent := parent_column(table)) is not None:
            taxonomy = from_parents(table, parent)
            return replace(taxonomy, notices=(*table.notices, *taxonomy.notices))
        if rank_columns(table) or table.find(
            "species", "scientific name", "label", "name", "group"
        ):
            return from_ranks(table)
        rows = read_table(source, header=False, about="classes")
        columns = [] if any(rows.names) else [taxa_in(rows, at) for at in range(len(rows.names))]
        if len(columns) == 2 and ({*columns[0]} & {*columns[1]}) - {""}:
            # A parent has many children, so the parents are the column that repeats more.
            parents, children = sorted(columns, key=lambda column: len(set(column)))
            return from_edges(parents, children, {})
        if any(column[0] in column[1:] for column in columns if column[0]):  # It is no header.
            table = replace(rows, names=[f"level {at + 1}" for at in range(len(columns))])
        return from_ranks(table)
