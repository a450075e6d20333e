"""Pieces of layout that pages share."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

import streamlit as st

from shortlist.core.names.class_names import some_of
from shortlist.ui.cards.rendering import table_html
from shortlist.ui.state.exhibits import exhibits
from shortlist.ui.text import plain

if TYPE_CHECKING:
    import pandas as pd
    from altair import TopLevelMixin

_LISTED_AT_MOST = 1000


def headline(sentence: str, basis: str) -> None:
    """The page's answer, and what kind of number it is."""
    st.subheader(plain(sentence), anchor=False)
    st.caption(plain(basis))


def section(title: str, explanation: str = "") -> None:
    st.markdown(f"#### {plain(title)}", anchors=False)
    if explanation:
        st.caption(plain(explanation))


def notes(sentences: Iterable[str]) -> None:
    for sentence in sentences:
        st.info(plain(sentence))


def warnings(sentences: Iterable[str]) -> None:
    for sentence in sentences:
        st.warning(plain(sentence))


def table(rows: Iterable[Mapping[str, object]]) -> None:
    """As one piece of HTML: `st.table` takes a millisecond in the browser for each cell."""
    st.html(html := table_html(rows))
    exhibits().tables.append(html.rows)


def long_table(rows: "pd.DataFrame | list[dict[str, Any]]", **options: Any) -> None:
    """One that scrolls and sorts."""
    import pandas as pd

    st.dataframe(rows, hide_index=True, **options)
    exhibits().tables.append(cast(Any, pd.DataFrame(rows).to_dict("records")))


def chart(drawn: "TopLevelMixin", *, alt: str, place: Any = st, **options: Any) -> None:
    from shortlist.charts.plot import as_vega_lite, drawing_of

    place.altair_chart(drawn, alt=alt, **options)
    exhibits().charts.append(lambda: drawing_of(as_vega_lite(drawn)))


def unavailable(options: Iterable[tuple[str, str | None]]) -> None:
    """Say which options are not offered, given each one's title and what, if anything, it lacks."""
    waiting_for = defaultdict(list)
    for title, missing in options:
        if missing:
            waiting_for[missing].append(title)
    for missing, titles in waiting_for.items():
        *others, last = (f"“{title}”" for title in titles)  # A title can hold a comma.
        subject = f"{', '.join(others)} and {last} need" if others else f"{last} needs"
        st.caption(plain(f"{subject} {missing}."))


def figures(*cells: tuple[str, str, str]) -> None:
    """A row of (label, value, explanation) that wraps on a narrow screen."""
    with st.container(horizontal=True):
        for label, value, explanation in cells:
            st.metric(label, value, help=explanation, border=True, width="content")


def warn_of(title: str, items: Sequence[object]) -> None:
    """A warning that names the first few items, with the whole list one click away."""
    if not items:
        return
    st.warning(plain(f"{title}: {some_of(items, 3).replace('., ', '. ')}"))
    if len(items) > 3:
        with st.expander(
            f"Show the first {_LISTED_AT_MOST:,}" if len(items) > _LISTED_AT_MOST else "Show all"
        ):
            st.text("\n".join(map(str, items[:_LISTED_AT_MOST])))
