"""Sets as a CSV file that a spreadsheet opens safely."""

import csv
import io
import re
from collections.abc import Sequence

import numpy as np

from shortlist.core import Sets, Taxonomy
from shortlist.core.numerics.arrays import Bools
from shortlist.data.store.ids import unused_name
from shortlist.data.tables.spreadsheets import as_text

_NUMBER = re.compile(r"-?[\d.,]+(e[+-]?\d+)?")


def sets_csv(
    sets: Sets,
    rejected: Bools | None = None,
    taxonomy: Taxonomy | None = None,
    parts: Sequence[str] | None = None,
) -> str:
    """A row per sample. `set` and `probabilities` are lists, best first, joined by “; ”."""
    scores = sets.scores
    columns: dict[str, list[object]] = {"id": [as_text(name) for name in scores.ids]}
    if rejected is not None:
        columns["rejected"] = [str(flag).lower() for flag in rejected]
    columns["size"] = sets.sizes.tolist()
    columns["mass"] = [f"{mass:.6g}" for mass in sets.mass]
    columns["set"], columns["probabilities"] = [], []
    members = list(sets)
    owners = np.repeat(np.arange(len(sets)), sets.sizes)
    listed = scores.take(owners).prob_of(np.concatenate(members)) if len(owners) else np.empty(0)
    for listed_columns, probs in zip(
        members, np.split(listed, sets.sizes.cumsum()[:-1]), strict=True
    ):
        columns["set"].append(
            as_text("; ".join(scores.classes[column] for column in listed_columns))
        )
        columns["probabilities"].append("; ".join(f"{p:.6g}" for p in probs))
    if taxonomy is not None:
        columns["nodes"] = [len(taxonomy.tree.fewest_nodes(columns)) for columns in members]
        columns["taxa"] = [as_text(taxonomy.describe(columns)) for columns in members]
    if scores.cut_short:
        columns["unlisted"] = [f"{mass:.6g}" for mass in scores.unlisted]
    if scores.labels is not None:
        pairs = list(zip(scores.labels, sets.covers(scores.labels), strict=True))
        columns["label"] = [as_text(scores.classes[y]) if y >= 0 else "" for y, _ in pairs]
        columns["covered"] = [str(hit).lower() if y >= 0 else "" for y, hit in pairs]
    if parts is not None:
        columns["part"] = [*parts]
    for name, column in scores.columns.items():
        header = unused_name(as_text(name), columns)
        columns[header] = [it if _NUMBER.fullmatch(it) else as_text(it) for it in column.tolist()]
    text = io.StringIO()
    csv.writer(text).writerows([columns, *zip(*columns.values(), strict=True)])
    return text.getvalue()
