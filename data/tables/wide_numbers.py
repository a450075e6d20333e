"""A short cut for a tidy table of many numeric columns, whose cells never become text.

Anything unusual is left to the ordinary reader, which knows what to say about it.
"""

import csv
import re

import numpy as np
import pandas as pd

from shortlist.data.tables.roles import HEADERS, OTHER_LABEL_HEADERS
from shortlist.data.tables.table import Table, header_key, texts_of

LEAST_COLUMNS = 64
# Ids and labels mostly stand at either end, and as numbers they would lose their zeros.
_ENDS_KEPT_AS_TEXT = 4
_TEXT_HEADERS = {
    header_key(name) for names in (*HEADERS.values(), OTHER_LABEL_HEADERS) for name in names
}
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d*)([.,]\d+)?([eE][-+]?\d+)?")


def read_wide(text: str, separator: str, *, header: bool) -> Table | None:
    import pyarrow as pa
    from pyarrow import csv as arrow

    lines = [line.group() for _, line in zip(range(2), re.finditer(r".*\n?", text), strict=False)]
    if len(lines) < 2 or any(line.count('"') % 2 for line in lines):
        return None
    first, second = (next(csv.reader([line], delimiter=separator), []) for line in lines)
    names = texts_of(pd.Series(first, dtype=object)) if header else [""] * len(first)
    if len(first) != len(second) or not all(map(str.strip, [*first[1:], *second])):
        return None
    inner = range(_ENDS_KEPT_AS_TEXT, len(names) - _ENDS_KEPT_AS_TEXT)
    numeric = [
        at
        for at in inner
        if _PLAIN_NUMBER.fullmatch(second[at]) and header_key(names[at]) not in _TEXT_HEADERS
    ]
    if 2 * len(numeric) < len(names):
        return None
    others = sorted({*range(len(names))} - {*numeric})
    types = {f"f{at}": pa.float64() for at in numeric} | {f"f{at}": pa.string() for at in others}
    decimal = "," if any("," in second[at] for at in numeric) else "."
    try:
        parsed = arrow.read_csv(
            pa.py_buffer(text.encode()),
            # Each block costs as much for every column as for every row, so there are few.
            arrow.ReadOptions(skip_rows=header, autogenerate_column_names=True, block_size=1 << 25),
            arrow.ParseOptions(delimiter=separator),
            arrow.ConvertOptions(column_types=types, null_values=[], decimal_point=decimal),
        )
    except pa.ArrowException:
        return None
    values = np.concatenate(
        [np.asarray(part.to_tensor()) for part in parsed.select(numeric).to_batches()]
    )
    words = pd.DataFrame({at: parsed[at].to_pandas().str.strip() for at in others})
    if not np.isfinite(values).all() or words.map(lambda cell: "\n" in cell or '"' in cell).any(
        axis=None
    ):
        return None
    cells = pd.concat([words, pd.DataFrame(values, columns=numeric, copy=False)], axis=1)
    return Table(names, cells[list(range(len(names)))])
