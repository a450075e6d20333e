"""Photos in, a card with candidate names out."""

import streamlit as st

from shortlist.pages.identify import determinations, results
from shortlist.ui import layout
from shortlist.ui.pickers.model_picker import pick_model
from shortlist.ui.state import photo_tray
from shortlist.workflows.photos.scoring import ScoredPhotos
from shortlist.workflows.wording.formatting import counted

st.title("Identify", anchor=False)
question, photos = st.columns(2, gap="medium")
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
with st.container():
    if model is not None and batch.scores is not None:
        results.show(model, batch, batch.scores)
determinations.show_saved()
