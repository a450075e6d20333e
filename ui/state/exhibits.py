"""The charts, tables and script of the view on screen, noted as they are drawn."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import streamlit as st

if TYPE_CHECKING:
    from shortlist.charts.plot import Drawing
    from shortlist.workflows.studies.scripts import Script


@dataclass
class Exhibits:
    charts: list[Callable[[], "Drawing"]] = field(default_factory=list)
    tables: list[Sequence[Mapping[str, object]]] = field(default_factory=list)
    script: "Script | None" = None


def exhibits() -> Exhibits:
    found: Exhibits = st.session_state.setdefault("exhibits", Exhibits())
    return found


def start_afresh() -> None:
    st.session_state["exhibits"] = Exhibits()
