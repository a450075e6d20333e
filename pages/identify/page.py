"""Photos in, a card with candidate names out."""

import datetime

import streamlit as st

from shortlist.pages.identify import determinations, person, results, welcome
from shortlist.ui import layout, navigation
from shortlist.ui.pickers.model_picker import pick_model
from shortlist.ui.state import photo_tray, resources, view
from shortlist.workflows.photos.scoring import ScoredPhotos
from shortlist.workflows.surveys.originals import add_uploads
from shortlist.workflows.wording.formatting import counted


def _make_survey(model: str) -> None:
    workspace, name = resources.workspace(), f"Survey of {datetime.date.today()}"
    survey_id = workspace.add_survey(name, model, person.name(), view.get("checklist"))
    add_uploads(workspace.survey_files(survey_id), photo_tray.tray().photos)
    navigation.SURVEYS.go(survey=survey_id)


st.title("Identify", anchor=False)
st.html('<a class="sl-jump" id="answers" href="#inputs">Add photos, or change the model ↓</a>')
inputs = st.container(key="identify-inputs")
question, photos = inputs.columns(2, gap="medium")
inputs.html('<a class="sl-jump" id="inputs" href="#answers">Back to the answers ↑</a>')
with question:
    model = pick_model()
with photos:
    photo_tray.photo_inputs()

tray = photo_tray.tray()
with st.container():
    batch = ScoredPhotos() if model is None else photo_tray.scored_by(model)
    layout.warn_of("Left out", [*tray.unopened.values(), *batch.unreadable])
    if model is None:
        waiting = f" {counted(len(tray.photos), 'photo')} will be named then." * bool(tray.photos)
        st.info(f"First say what is in the photos, so that the right model looks at them.{waiting}")
    elif not tray.photos:
        st.info("Add a photo to get its list of names. Photos are not sent to any outside service.")
    if not tray.photos:
        welcome.show(model)
with st.container():
    if model is not None and batch.scores is not None:
        results.show(model, batch, batch.scores)
        hint = "A survey is stored, is confirmed a sheet at a time, and has sites and a report."
        if question.button(
            "Make these photos a survey", icon=":material/travel_explore:", help=hint
        ):
            _make_survey(model)
determinations.show_saved()
