"""Class names that come in a file of their own."""

import numpy as np

from shortlist.core import InputError
from shortlist.data import limits
from shortlist.data.scores.array_files import read_npy
from shortlist.data.scores.draft import Draft
from shortlist.data.scores.name_lists import table_of_names
from shortlist.data.source import Source


def name_classes(draft: Draft, source: Source, within: limits.ScoreLimits) -> None:
    """From an array, one name per line, or a table, which may number its names."""
    if draft.lists is not None:
        raise InputError("Candidate lists name their own classes. Leave this file out.")
    if source.suffix == ".npy":
        draft.classes = read_npy(source, within)
        return
    table, columns = table_of_names(source, "classes", within)
    draft.notices += [f"{source.name}: {notice}" for notice in table.notices]
    worded = [at for at in columns if not all(map(str.isdecimal, table.text(at)))]
    draft.classes = names = table.text((worded or columns)[0])
    orders = set()
    for at in range(len(table.names)):
        numbers = [int(cell) for cell in table.text(at) if cell.isdecimal()]
        if table.text(at) != names and sorted(numbers) in (
            [*range(len(names))],
            [*range(1, len(names) + 1)],
        ):
            orders.add(tuple(np.argsort(numbers).tolist()))
    # A column that merely counts the lines says nothing.
    orders.discard(tuple(range(len(names))))
    if len(orders) > 1:
        raise InputError("Two of its columns number the classes differently. Keep one.")
    if orders:
        draft.classes = [names[row] for row in orders.pop()]
        draft.notices.append(f"The names in {source.name} were put in the order of their numbers.")
