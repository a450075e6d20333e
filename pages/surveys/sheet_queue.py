"""Which sheet this tab has in view. It stays as it is until the person moves on."""

from collections.abc import Set
from dataclasses import dataclass, field, replace
from functools import cached_property

import streamlit as st

from shortlist.ui.state import view
from shortlist.workflows.records.likeness import Likeness
from shortlist.workflows.records.record import Record
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.surveys.sheets import Sheet, likeliest_name, sheets_of

LEFTOVERS = "single-all"


@dataclass
class _Table:
    in_view: Sheet | None = None
    names: dict[str, str] = field(default_factory=dict)
    """Of the leftovers in view: each one's likeliest name, by its first photo."""
    later: set[str] = field(default_factory=set)
    dealt_at: int = 0


@dataclass(frozen=True)
class SheetQueue:
    survey: StoredSurvey
    likeness: Likeness
    pending: Set[str] = frozenset()
    """The photos that are still being looked at."""

    @property
    def _table(self) -> _Table:
        table: _Table = st.session_state.setdefault(f"sheets of {self.survey.id}", _Table())
        return table

    @cached_property
    def sheets(self) -> dict[str, Sheet]:
        """By key. The photos that have no company are one sheet, in order of their names."""
        if not (dealt := sheets_of(self.survey, self.likeness, self._table.later | self.pending)):
            self._table.later.clear()
            dealt = sheets_of(self.survey, self.likeness, self.pending)
        sheets = {sheet.key: sheet for sheet in dealt if len(sheet.records) > 1}
        if alone := [sheet.records[0] for sheet in dealt if len(sheet.records) == 1]:
            alone.sort(key=lambda each: (not (name := likeliest_name(each, self.likeness)), name))
            sheets[LEFTOVERS] = Sheet("single", "all", alone)
        return sheets

    def in_view(self) -> Sheet | None:
        """Only a photo that has been settled meanwhile leaves it."""
        table, wanted = self._table, view.get("sheet")
        if (before := table.in_view) and wanted in ("", before.key):
            now = (self.survey.record_with.get(each.digests[0]) for each in before.records)
            records = [each for each in dict.fromkeys(now) if each and each.is_open]
            # One press must not overrule a name that a photo was given meanwhile.
            records = [
                each for each in records if before.key == LEFTOVERS or not each.determinations
            ]
            if records:
                return replace(before, records=records)
        sheet = self.sheets.get(wanted) or next(iter(self.sheets.values()), None)
        table.in_view, table.names = sheet and replace(sheet, records=sheet.shown), {}
        table.dealt_at = self.survey.log_end
        return table.in_view

    @property
    def dealt_at(self) -> int:
        """Where the log ended then. A sheet that is dealt anew has its ticks anew."""
        return self._table.dealt_at

    def likeliest(self, record: Record) -> str:
        name = likeliest_name(record, self.likeness)
        return self._table.names.setdefault(record.digests[0], name)

    def turn(self, key: str | None = None) -> None:
        """To that sheet, or else to the first, as all that was said until now sorts them."""
        self._table.in_view = None
        view.update({"sheet": key})

    def put_off(self, sheet: Sheet) -> None:
        self._table.later.update(record.digests[0] for record in sheet.shown)
        self.turn()

    def turn_to(self, record: Record) -> None:
        self._table.later.clear()
        self.turn(next((key for key, each in self.sheets.items() if record in each.records), None))
