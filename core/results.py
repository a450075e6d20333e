"""What every result has in common: a short repr, and a table of its figures."""

from __future__ import annotations

from dataclasses import fields
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

PREVIEWED = 6


def frame(data: Any, **options: Any) -> pd.DataFrame:
    import pandas as pd  # It takes longer to import than the whole engine.

    table: pd.DataFrame = pd.DataFrame(data, **options)
    return table


def preview(table: pd.DataFrame, title: str) -> str:
    """The table as HTML for a notebook. pandas escapes the cells."""
    return f"<p>{title}</p>{table.to_html(max_cols=10, float_format='{:.3g}'.format)}"


class Result:
    """A base that gives a dataclass with `repr=False` a short repr and a table."""

    _headline: ClassVar[tuple[str, ...]]
    """The fields or properties that the repr shows."""
    _derived: ClassVar[tuple[str, ...]] = ()
    """The properties that the table has, besides the fields."""

    def __repr__(self) -> str:
        shown = (f"{name}={_brief(getattr(self, name))}" for name in self._headline)
        return f"{type(self).__name__}({', '.join(shown)})"

    def to_frame(self) -> pd.DataFrame:
        """The figures as a pandas table. An interval takes two columns, `_low` and `_high`."""
        columns = self._columns()
        arrays = {name: value for name, value in columns.items() if isinstance(value, np.ndarray)}
        return frame(arrays or [columns])

    def _columns(self) -> dict[str, Any]:
        columns = {}
        names = [field.name for field in fields(self) if not field.name.startswith("_")]  # type: ignore[arg-type]
        for name in [*names, *self._derived]:
            if name.endswith("interval"):
                stem = name.removesuffix("interval")
                columns[f"{stem}low"], columns[f"{stem}high"] = getattr(self, name) or (None, None)
            else:
                columns[name] = getattr(self, name)
        return columns


_Row = TypeVar("_Row", bound=Result)


class Results(list[_Row]):
    """An ordinary list of results, which can also be a table."""

    def to_frame(self) -> pd.DataFrame:
        """A pandas table with a row for each result."""
        return frame([result._columns() for result in self])

    def _repr_html_(self) -> str:
        return self.to_frame().to_html(max_rows=30, index=False)


def _brief(value: object) -> str:
    if isinstance(value, np.ndarray):
        return f"<{len(value):,} values>"
    return repr(float(f"{value:.4g}") if isinstance(value, float) else value)
