"""The dialogs for what a person knows better than the camera: of one photo, or of a site."""

import datetime
from collections.abc import Callable
from functools import partial

import streamlit as st

from shortlist.core import InputError
from shortlist.data.limits import TYPED_CHARACTERS
from shortlist.data.metadata.whereabouts import Whereabouts
from shortlist.data.records.statements import Note, Site
from shortlist.data.records.survey_tables import SurveyPhoto
from shortlist.ui.state import dialogs
from shortlist.ui.state.visits import visit_to
from shortlist.ui.text import plain
from shortlist.workflows.records.stored_survey import StoredSurvey

_COMMENT_CHARACTERS = 1000
_FIRST_PHOTO = datetime.date(1826, 1, 1)


def ask_for_note(survey: StoredSurvey, photo: SurveyPhoto) -> None:
    note, visit = survey.facts.notes.get(photo.digest, Note()), visit_to(survey)

    def draw(key: str) -> None:
        with st.form(f"note {key}", border=False):
            st.caption(plain(f"{photo.file}: {survey.record_with[photo.digest].whereabouts}."))
            # Only an empty field has a placeholder, by which notes.js knows that no value is due.
            count = st.number_input(
                "Count", 1, value=note.count, placeholder="How many plants" * (not note.count)
            )
            comment = st.text_input(
                "Comment",
                note.comment,
                max_chars=_COMMENT_CHARACTERS,
                placeholder="Such as the habitat" * (not note.comment),
            )
            _save_with_whereabouts(
                note.whereabouts,
                "the site’s, or else the camera’s",
                lambda taken: visit.note(survey, photo.digest, Note(count, comment.strip(), taken)),
            )

    dialogs.open_dialog("Notes on this photo", draw)


def ask_about_site(survey: StoredSurvey, name: str) -> None:
    site, visit = survey.facts.sites.get(name, Site()), visit_to(survey)

    def draw(key: str) -> None:
        with st.form(f"site {key}", border=False):
            locality = st.text_input(
                "Locality", site.locality, placeholder=name, max_chars=TYPED_CHARACTERS
            )
            _save_with_whereabouts(
                site.whereabouts,
                "each photo’s own",
                lambda taken: visit.describe_site(survey, name, Site(locality.strip(), taken)),
            )

    dialogs.open_dialog("This site", draw)


def _save_with_whereabouts(
    given: Whereabouts, otherwise: str, save: Callable[[Whereabouts], None]
) -> None:
    day = datetime.date.fromisoformat(given.date) if given.date else None
    date, (north, east, within) = st.container(), st.columns(3)
    day = date.date_input("Date", day, _FIRST_PHOTO, format="YYYY-MM-DD")
    latitude = north.number_input("Latitude", value=given.latitude, step=0.001, format="%.6f")
    longitude = east.number_input("Longitude", value=given.longitude, step=0.001, format="%.6f")
    metres = within.number_input(
        "Within, in metres",
        1,
        value=round(given.uncertainty) if given.uncertainty else None,
        help="How far from that position the plants may be.",
    )
    st.caption(f"South and west are negative. What you leave empty stays {otherwise}.")
    if st.form_submit_button("Save", type="primary"):
        try:
            taken = Whereabouts(day.isoformat() if day else "", latitude, longitude, "", metres)
            dialogs.finish(partial(save, taken))
        except InputError as error:
            st.error(plain(str(error)))
