"""Rows as a CSV or Excel file in which text stays text."""

import csv
import io
import re
from collections.abc import Mapping, Sequence

Rows = Sequence[Mapping[str, object]]

_WIDEST_COLUMN = 60
_FORMULA = re.compile(r"'*\s*[=+\-@]")


def as_text(cell: str) -> str:
    """Stop a spreadsheet from running the cell as a formula.

    >>> as_text("=SUM(A1)"), as_text("Rosa × alba")
    ("'=SUM(A1)", 'Rosa × alba')
    """
    return "'" + cell if _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """The reverse of `as_text`.

    >>> [unguarded(as_text(cell)) for cell in ("-1", "'+", "'Peace'")]
    ['-1', "'+", "'Peace'"]
    """
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def on_one_line(cell: str) -> str:
    r"""Without control characters, at which importers split a row or give up.

    >>> on_one_line("a\r\nb\x00c")
    'a b c'
    """
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]+", " ", cell)


def csv_bytes(rows: Rows) -> bytes:
    """Excel needs a byte-order mark to show accents."""
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(rows[0] if rows else ())
    for row in rows:
        writer.writerow(as_text(cell) if isinstance(cell, str) else cell for cell in row.values())
    return text.getvalue().encode("utf-8-sig")


def excel_bytes(sheets: Mapping[str, Rows]) -> bytes:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book = openpyxl.Workbook()
    book.remove(book.worksheets[0])
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for column, header in enumerate(rows[0] if rows else (), start=1):
            values = [header, *(row[header] for row in rows)]
            for line, value in enumerate(values, start=1):
                cell = sheet.cell(line, column)
                if isinstance(value, str):
                    cell.value = ILLEGAL_CHARACTERS_RE.sub(" ", value)
                    cell.data_type = "s"  # Or a leading "=" would make it a formula.
                else:
                    cell.value = value
            sheet.cell(1, column).font = Font(bold=True)
            width = min(max(len(str(value)) for value in values) + 2, _WIDEST_COLUMN)
            sheet.column_dimensions[get_column_letter(column)].width = width
        sheet.freeze_panes = "B2"
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()
