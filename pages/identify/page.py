"""Photos in, a card with candidate names out."""

import datetime

import streamlit as st

from shortlist.pages.identify import determinations, results, welcome
from shortlist.ui import layout, navigation
from shortlist.ui.pickers.model_picker import pick_model
from shortlist.ui.state import photo_tray, resources, view
from shortlist.ui.state.visits import visit_to
from shortlist.workflows.photos.scoring import ScoredPhotos
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.wording.formatting import counted


def _make_survey(survey: StoredSurvey, model: str) -> None:
    with survey.store.database.changing():
        survey.store.surveys.change(survey.id, model=model, checklist=view.get("checklist"))
        visit_to(survey).give_title(survey, f"Survey of {datetime.date.today()}")
    photo_tray.open_photos("")
    navigation.SURVEYS.go(survey=survey.id)


st.title("Identify", anchor=False)
st.html('<a class="sl-jump" id="answers" href="#inputs">Add photos, or change the model ↓</a>')
inputs = st.container(key="identify-inputs")
question, photos = inputs.columns(2, gap="medium")
inputs.html('<a class="sl-jump" id="inputs" href="#answers">Back to the answers ↑</a>')
with question:
    model = pick_model()
with photos:
    survey = photo_tray.photo_inputs()

n_photos = photo_tray.n_photos_in(survey)
with st.container():
    batch = ScoredPhotos() if model is None else photo_tray.scored_by(model, survey)
    layout.warn_of("Left out", [*(survey.left_out if survey else ()), *batch.unreadable])
    if model is None:
        waiting = f" {counted(n_photos, 'photo')} will be named then." * bool(n_photos)
        st.info(f"First say what is in the photos, so that the right model looks at them.{waiting}")
    elif not n_photos:
        st.info("Add a photo to get its list of names. Photos are not sent to any outside service.")
    if not n_photos:
        welcome.show(model)
with st.container():
    if model is not None and survey is not None and batch.scores is not None:
        photo_tray.show_new_answers()
        results.show(survey, model, batch, batch.scores)
        hint = "A survey is confirmed a sheet at a time, and has sites and a report."
        if question.button(
            "Make these photos a survey", icon=":material/travel_explore:", help=hint
        ):
            _make_survey(survey.reopened(), model)
determinations.show_saved(resources.records())
