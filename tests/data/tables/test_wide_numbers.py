"""The short cut for wide tables must give what the ordinary reader gives."""

import numpy as np
import pandas as pd
import pytest

from shortlist.core import InputError
from shortlist.data import read_scores
from shortlist.data.tables import table_files

TABLE = pd.DataFrame(np.random.default_rng(0).dirichlet([0.1] * 80, 9)).add_prefix("Acer n")
TABLE.insert(0, "label", TABLE.columns[:9])
TABLE.insert(40, "id", [f"{row:03}" for row in range(9)])
PLAIN = TABLE.to_csv(index=False)
CELL = repr(float(TABLE.iloc[4, 50]))
FILES = {
    "plain": (PLAIN, True),
    "decimal commas": (TABLE.to_csv(index=False, sep=";", decimal=","), True),
    "quoted, with row names": (TABLE.to_csv(quoting=2, lineterminator="\r\n"), True),
    "rounded": (TABLE.round(3).to_csv(index=False, sep="\t"), True),
    "a title": (f"Scores\n{PLAIN}", False),
    "a blank row": (PLAIN + "," * 81 + "\n", False),
    "an empty cell": (PLAIN.replace(CELL, ""), False),
    "a word": (PLAIN.replace(CELL, "nan"), False),
    "a short row": (PLAIN.replace(f"{CELL},", ""), False),
}


def read(path):
    try:
        scores = read_scores(path)
    except InputError as error:
        return str(error)
    return scores.digest, scores.ids, scores.notices


@pytest.mark.parametrize("kind", FILES)
def test_both_readers_agree(tmp_path, monkeypatch, kind):
    text, is_tidy = FILES[kind]
    (tmp_path / "a.csv").write_text(text, newline="")
    with monkeypatch.context() as patch:
        if is_tidy:
            patch.delattr(table_files, "read_delimited")
        quick = read(tmp_path / "a.csv")
    monkeypatch.setattr(table_files, "LEAST_COLUMNS", 10**9)
    assert quick == read(tmp_path / "a.csv")
    assert isinstance(quick, tuple) or not is_tidy
