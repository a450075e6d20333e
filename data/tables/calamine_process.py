"""Reads an .xls or .ods for `workbooks.py`, as a program of its own that can be ended.

On a damaged file, Calamine may loop for ever, or ask for more memory than there is.
"""

import io
import pickle
import sys


def main() -> None:
    from python_calamine import CalamineWorkbook

    data, wanted, most_cells = pickle.load(sys.stdin.buffer)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (2**29 + 200 * most_cells,) * 2)
    book, rows = CalamineWorkbook.from_filelike(io.BytesIO(data)), {}
    for title in filter(lambda title: wanted in (None, title), book.sheet_names):
        rows[title] = book.get_sheet_by_name(title).to_python()
        if any(value != "" for row in rows[title] for value in row):
            break
    pickle.dump((tuple(book.sheet_names), rows), sys.stdout.buffer)


if __name__ == "__main__":
    main()
