import bz2
import gzip
import lzma
from dataclasses import replace
from pathlib import Path

import pytest
from media import zipped

from shortlist.core import InputError
from shortlist.data import limits
from shortlist.data.source import Source
from shortlist.data.tables import workbooks
from shortlist.data.tables.table_files import read_table

ROWS = [["id", "lime", "rose"], ["Sévérac 1", "0.25", "0.75"], ["Sévérac 2", "1", "0"]]


def text(separator=",", rows=ROWS):
    return "\r\n".join(map(separator.join, rows))


def rows_of(name, data, **options):
    table = read_table(Source(name, data), **options)
    return [table.names, *table.cells.to_numpy().tolist()]


@pytest.mark.parametrize("separator", "\t;,|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_separators(encoding, separator):
    source = Source("t.txt", text(separator).encode(encoding))
    assert rows_of(source.name, source.content) == ROWS
    assert bool(read_table(source).notices) == (encoding == "cp1252")


PACKERS = {
    "t.csv.gz": gzip.compress,
    "t.csv.bz2": bz2.compress,
    "t.csv.xz": lzma.compress,
    "t.zip": lambda data: zipped({"t.csv": data, "__MACOSX/._t.csv": b"x"}),
    "dwca.zip": lambda data: zipped({"meta.xml": b"<archive/>", "occurrence.txt": data}),
}


@pytest.mark.parametrize("name", PACKERS)
def test_a_packed_table_is_read_within_the_limits(name):
    packed = PACKERS[name](text().encode())
    assert rows_of(name, packed) == ROWS
    with pytest.raises(InputError, match="damaged"):
        rows_of(name, packed[:-25])
    bomb = PACKERS[name](text(rows=ROWS * 2000).encode())
    limit = max(len(bomb), 10_000)
    within = replace(limits.PERSONAL, table_bytes=limit)
    with pytest.raises(InputError, match="when unpacked"):
        rows_of(name, bomb if "zip" not in name else PACKERS[name](b"a," * limit), within=within)


@pytest.mark.parametrize("name", ["scores.xls", "scores.ods"])
def test_old_excel_and_libreoffice(name):
    data = (Path(__file__).parent / name).read_bytes()
    assert rows_of(name, data) == ROWS
    with pytest.raises(InputError, match="damaged"):
        rows_of(name, data[:200])
    with pytest.raises(InputError, match="cells"):
        rows_of(name, data, within=replace(limits.PERSONAL, table_cells=5))


def test_a_workbook_that_has_lost_its_sheets_or_is_never_done_is_called_damaged(monkeypatch):
    data = (Path(__file__).parent / "scores.xls").read_bytes()
    with pytest.raises(InputError, match="damaged"):
        rows_of("scores.xls", data[:1239] + b"\xff" + data[1240:])
    monkeypatch.setattr(workbooks, "_PATIENCE_SECONDS", -len(data))
    with pytest.raises(InputError, match="damaged"):
        rows_of("scores.xls", data)


@pytest.mark.parametrize("separator", "\t|")
@pytest.mark.parametrize(
    "strays", [{3: '"Top field'}, {3: '"Top', 80: 'gate"'}, {70: '"a', 71: '"b'}]
)
def test_a_stray_quotation_mark_in_an_unquoted_export_swallows_nothing(separator, strays):
    rows = [["key", "locality", "year"], *([str(n), strays.get(n, "x"), "2020"] for n in range(90))]
    assert rows_of("t.csv", text(separator, rows).encode()) == rows


def test_quoted_tabs_and_lines_are_still_one_cell():
    data = b'"id"\t"note"\n"1"\t"two\nlines"\n"2"\t"a\tb"\n'
    assert rows_of("t.tsv", data) == [["id", "note"], ["1", "two\nlines"], ["2", "a\tb"]]


def test_rows_swallowed_between_two_stray_marks_are_pointed_out():
    table = read_table(Source("t.csv", b'a,b,c\n1,"x,2\n3,y,4\n5,z",6\n7,w,8\n'))
    assert "runs over 3 lines" in table.notices[0]


def test_ten_thousand_species_as_columns():
    names = [f"Longgenusname longspeciesname{n}" for n in range(10_000)]
    assert rows_of("t.csv", text(rows=[names, ["0.0001"] * 10_000]).encode())[0] == names


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("first", ["id", "é", "×", "“a”"])
def test_many_symbols_do_not_change_the_encoding(first, encoding):
    names = [first, "<b>x</b>", "![x](y)", "$a$", "=SUM(A1)", "Rosa × alba", ":a: -> *b*"]
    text = ",".join(names) + "\n" + ",".join(["0.1"] * 7)
    assert list(read_table(Source("a.csv", text.encode(encoding))).names) == names
