"""Adapting to a batch and counting it, on Identify and on Compare."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from shortlist.charts.datasets.counts import corrected_counts
from shortlist.core import LAC, Count, Rule, Shift
from shortlist.core.numerics.arrays import Ints
from shortlist.data.tables.spreadsheets import csv_bytes
from shortlist.ui import controls, layout
from shortlist.ui.state import view
from shortlist.ui.state.binding import key_for
from shortlist.ui.text import plain
from shortlist.workflows.studies.new_batch import adaptable_form
from shortlist.workflows.wording import batches

ADAPT = "Adapt to this batch"
_CHARTED, _LISTED = 15, 200


def wants_to_adapt(*, saved: bool = False) -> bool:
    if saved:
        return controls.is_on("adapt_saved")
    return controls.is_on("adapt") and view.get("rule") == LAC.name


def _turn(rule: Rule | None, on: bool) -> None:
    """A rule from the picker gives way to the one that can be adapted, at its share of misses."""
    if rule is None:
        view.update({"adapt_saved": "yes" if on else None})
    elif on:
        level = form.parameters if (form := adaptable_form(rule)) else {}
        view.update({"adapt": "yes", "rule": LAC.name, **level})
    else:
        view.update({"adapt": None})


def adapt_switch(rule: Rule | None, why_not: str | None) -> bool:
    """`rule` is None for the saved one."""
    on = wants_to_adapt(saved=rule is None) and not why_not
    st.toggle(
        ADAPT,
        on,
        key=key_for("adapt_saved" if rule is None else "adapt", on, partial(_turn, rule)),
        disabled=bool(why_not),
        help="Estimates which classes this batch holds, and sets the guarantee (LAC) and the best "
        "names for that mix. Use it for one site at a time.",
    )
    if why_not:
        st.caption(plain(why_not))
    return on


def warn_of_shift(
    shift: Shift | None, rule: Rule | None, why_not: str | None, advice: str = batches.RECALIBRATE
) -> None:
    """With a button that adapts, if that can be done. `rule` is None for the saved one."""
    for warning in batches.shift_warning(shift, f"{advice}{', or adapt' * (not why_not)}."):
        st.warning(plain(warning))
        if not why_not:
            st.button(ADAPT, type="primary", on_click=_turn, args=(rule, True))


def show_counts(counts: Sequence[Count], labelled: Ints | None = None) -> None:
    """`labelled` are the counts of the batch's own labels, if it has them all."""
    shown = batches.present(counts)
    by_labels = {} if labelled is None else dict(zip(counts, labelled.tolist(), strict=True))
    st.write(plain(batches.counts_sentence(counts)))
    chart_column, table_column = st.columns(2, gap="medium")
    layout.chart(
        corrected_counts(shown[:_CHARTED]),
        place=chart_column,
        alt="Corrected counts, beside the counts of best names",
    )
    with table_column.container(height=500 if len(shown) > 12 else "content", border=False):
        layout.table(
            {
                "Name": each.name,
                "Best names": f"{each.named:,}",
                "Corrected (95% interval)": f"{each.count:,.0f} ({batches.count_range(each)})",
            }
            | ({"Labels": f"{by_labels[each]:,}"} if by_labels else {})
            for each in shown[:_LISTED]
        )
    more = f" The chart shows the {_CHARTED} commonest." * (len(shown) > _CHARTED)
    more += f" The table shows {_LISTED}, and the download has all." * (len(shown) > _LISTED)
    lines = "Lines are 95% intervals, so up to one count in twenty lies outside its own."
    st.caption(plain(f"{lines}{more} {' '.join(batches.counts_notes(counts))}"))
    st.download_button(
        "Download the counts (CSV)",
        lambda: csv_bytes(batches.count_rows(counts)),
        file_name="shortlist-counts.csv",
        mime="text/csv",
        on_click="ignore",
        icon=":material/download:",
    )
