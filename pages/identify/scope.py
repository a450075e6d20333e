"""Which photos show one specimen, and which species can occur."""

from functools import lru_cache

import pandas as pd
import streamlit as st

from shortlist.core import InputError, Scores
from shortlist.ui import controls
from shortlist.ui.pickers.checklist_input import choose_checklist
from shortlist.ui.state import messages, resources, view
from shortlist.ui.state.visits import visit_to
from shortlist.ui.text import plain
from shortlist.workflows.fitting.checklists import Match, match_checklist
from shortlist.workflows.identify.kingdoms import plants_among
from shortlist.workflows.photos.specimen_names import GROUPINGS
from shortlist.workflows.records.stored_survey import StoredSurvey


def pick_specimens(survey: StoredSurvey, photos: Scores) -> StoredSurvey:
    """Gives the survey with that pooling. Typed names stay in its log while another is in use."""
    stored = survey.settings.grouping
    if stored == "typed" and not any(survey.specimen_of.values()):
        stored = "photo"
    grouping = controls.choice(
        st.selectbox,
        "Specimens",
        "specimens",
        GROUPINGS,
        value=view.get("specimens") if view.get("specimens") in GROUPINGS else stored,
        help="Several photos of one plant are pooled into one answer. By file name, `K12_leaf.jpg` "
        "and `K12_bark.jpg` are both of K12.",
    )
    if grouping not in (stored, survey.settings.grouping):
        survey.store.surveys.change(survey.id, grouping=grouping)
        survey = survey.reopened()
    return _typed_specimens(survey, photos) if grouping == "typed" else survey


def _typed_specimens(survey: StoredSurvey, photos: Scores) -> StoredSurvey:
    """The editor reports all its edits each time, and only the new ones are saved."""
    digests, editor = photos.draw_keys or (), f"specimen table {survey.id} {photos.digest}"
    edits = st.session_state.get(editor, {}).get("edited_rows", {}).items()
    typed = {digests[int(row)]: (cells.get("Specimen") or "").strip() for row, cells in edits}
    before = st.session_state.get("typed specimens", {}).get(editor, {})
    if new := {digest: name for digest, name in typed.items() if before.get(digest) != name}:
        with messages.reporting("The specimen was not changed."):
            visit_to(survey).set_specimens(survey, new)
        survey = survey.reopened()
    st.session_state["typed specimens"] = {editor: typed}
    names = [survey.specimen_of.get(digest, "") for digest in digests]
    table = pd.DataFrame({"Specimen": names, "Photo": photos.ids})
    st.data_editor(table, disabled=["Photo"], hide_index=True, key=editor)
    return survey


def keep_to_plants(classes: tuple[str, ...]) -> bool:
    return plants_among(classes) is not None and controls.switch(
        "Plants only",
        "plants_only",
        usually=True,
        help="This model also knows animals and fungi. A photo that looks like one is marked.",
    )


def pick_checklist(classes: tuple[str, ...]) -> Match | None:
    workspace = resources.workspace()
    chosen = choose_checklist(view.get("checklist"), lambda key: view.update({"checklist": key}))
    if not chosen:
        return None
    try:
        return _match(classes, tuple(workspace.record("checklist", chosen)["names"]))
    except InputError as error:
        st.warning(plain(f"The checklist is not in use. {error}"))
        return None


_match = lru_cache(maxsize=8)(match_checklist)
