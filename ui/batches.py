"""Adapting to a batch and counting it, on Identify and on Compare."""

from collections.abc import Sequence

import streamlit as st

from shortlist.charts.counts import corrected_counts
from shortlist.core import LAC, Count
from shortlist.core.numerics.arrays import Ints
from shortlist.data.tables.spreadsheets import csv_bytes
from shortlist.ui import layout
from shortlist.ui.state import view
from shortlist.ui.state.binding import key_for
from shortlist.ui.text import plain
from shortlist.workflows.wording import batches

ADAPT = "Adapt to this batch"
_CHARTED, _LISTED = 15, 200


def wants_to_adapt() -> bool:
    return bool(view.get("adapt")) and view.get("rule") == LAC.name


def adapt_switch(why_not: str | None) -> bool:
    """Turning it on also chooses the one rule that can be adapted."""

    def turn(on: bool) -> None:
        view.update({"adapt": "yes", "rule": LAC.name} if on else {"adapt": None})

    on = wants_to_adapt() and not why_not
    st.toggle(
        ADAPT,
        on,
        key=key_for("adapt", on, turn),
        disabled=bool(why_not),
        help="Estimates which classes this batch holds, and sets the guarantee (LAC) and the best "
        "names for that mix. Use it for one site at a time.",
    )
    if why_not:
        st.caption(plain(why_not))
    return on


def remedy(why_not_adapt: str | None, advice: str = batches.RECALIBRATE) -> str:
    return f"{advice}." + f" Or turn on “{ADAPT}”." * (not why_not_adapt)


def show_counts(counts: Sequence[Count], labelled: Ints | None = None) -> None:
    """`labelled` are the counts of the batch's own labels, if it has them all."""
    shown = batches.present(counts)
    by_labels = {} if labelled is None else dict(zip(counts, labelled.tolist(), strict=True))
    st.write(plain(batches.counts_sentence(counts)))
    chart_column, table_column = st.columns(2, gap="medium")
    chart_column.altair_chart(
        corrected_counts(shown[:_CHARTED]), alt="Corrected counts, beside the counts of best names"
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
