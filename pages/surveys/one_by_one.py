"""A survey's photos in the reviewer."""

from dataclasses import dataclass, replace
from functools import partial

import streamlit as st

from shortlist.core import InputError
from shortlist.core.names.taxon_names import TaxonName
from shortlist.core.numerics.arrays import Floats
from shortlist.core.rejection.verdicts import Verdict
from shortlist.data.records.statements import Mark
from shortlist.data.records.suggestions import RULED_OUT, Suggestion
from shortlist.data.records.survey_tables import SurveyPhoto
from shortlist.pages.surveys.drawn_survey import NOT_SAVED, DrawnSurvey, state_of
from shortlist.pages.surveys.notes import ask_for_note
from shortlist.ui import controls
from shortlist.ui.cards import reviewer
from shortlist.ui.cards.card_buttons import Button, Entered, FormButton
from shortlist.ui.cards.reviewer import MOST_CHOICES, Choice, Subject, with_choice
from shortlist.ui.state import messages, view
from shortlist.ui.state.walks import Walk, trail_in
from shortlist.workflows.records.record import Record
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.surveys.close_look import CloseLook
from shortlist.workflows.surveys.sheets import features_of, new_names

_REFERENCES = _NAMES_LIKE = 3


@dataclass
class _Viewing:
    """How the photo in the reviewer is being looked at."""

    look: CloseLook
    is_sharp: bool = False
    heat_for: str = ""
    box: tuple[float, ...] | None = None


def pick_photos() -> None:
    controls.choice(
        st.selectbox,
        "Photos to go through",
        "review",
        {"": "Open photos", "expert": "Those for an expert", "all": "Every photo"},
        on_input=lambda wanted: view.update({"review": wanted, "photo": None}),
        label_visibility="collapsed",
        width=200,
    )


def show(drawn: DrawnSurvey) -> None:
    survey = drawn.survey
    by_number = {photo.number: photo for record in survey.records for photo in record.photos}
    records = {"all": survey.records, "expert": [r for r in survey.records if r.mark == "expert"]}
    wanted = {
        p.number for each in records.get(view.get("review"), survey.open) for p in each.photos
    }
    walk = Walk(trail_in(survey.id), drawn.undoable, list(by_number), wanted)
    if walk.current is None:
        reviewer.show_end(walk, "No such photo is left. The records and report are under Results.")
        return
    photo = by_number[walk.current]
    record, viewing = survey.record_with[photo.digest], _viewing(survey, photo)
    subject = _subject(drawn, record, photo, viewing)
    past_the_specimen = replace(walk, wanted=wanted - {each.number for each in record.photos})

    def settle(name: str) -> None:
        drawn.name({record: name}, partial(past_the_specimen.leave, photo.number))

    def mark(digests: list[str], mark: Mark, onward: Walk) -> None:
        with messages.reporting(NOT_SAVED):
            drawn.visit.mark(survey, digests, mark)
            onward.leave(photo.number)

    def to_genus(name: str) -> None:
        if genus := TaxonName.of(name, survey.scoring.classes).genus:
            settle(f"{genus} sp.")
        else:
            messages.warn(f"“{name}” does not show its genus. Type it under Another name.")

    names = [choice.name for choice in subject.choices]
    with_doubt = with_choice(
        lambda name: settle(TaxonName.of(name, survey.scoring.classes).with_doubt)
    )
    decisions: list[Button | FormButton] = [
        FormButton("cf.", with_doubt, "Save the chosen name, with a doubt.", "f"),
        FormButton("Genus only", with_choice(to_genus), "Save the chosen name’s genus.", "g"),
        drawn.name_button("Another name", [record], lambda name, _: settle(name), key="n"),
        Button(
            "Ask an expert", partial(mark, record.digests, "expert", past_the_specimen), key="e"
        ),
        Button("Unusable", partial(mark, [photo.digest], "unusable", walk), "This photo.", "u"),
        Button("Notes", partial(ask_for_note, survey, photo), "Count, comment, date, place.", "m"),
    ]
    tools = _tools(viewing, names[0]) if record.suggestion and names else []
    sharpen = partial(_change, viewing, is_sharp=True)
    reviewer.show(subject, walk, settle, decisions, tools, None if viewing.is_sharp else sharpen)


def _viewing(survey: StoredSurvey, photo: SurveyPhoto) -> _Viewing:
    """Only the last photo's is kept, since it holds the whole picture."""
    key = (
        survey.id,
        survey.model,
        photo.digest,
        survey.added_to,
        state_of(survey.record_with[photo.digest]),
    )
    if st.session_state.get("viewing", (None,))[0] != key:
        st.session_state["viewing"] = key, _Viewing(CloseLook(survey, photo))
    viewing: _Viewing = st.session_state["viewing"][1]
    return viewing


def _change(viewing: _Viewing, entered: Entered, **changes: object) -> None:
    vars(viewing).update(changes)


def _tools(viewing: _Viewing, best: str) -> list[Button | FormButton]:
    def heat(entered: Entered) -> None:
        _change(viewing, entered, heat_for=next(iter(entered.ticked), best))

    def crop(entered: Entered) -> None:
        if tuple(entered.box) == (0, 0, 1, 1):
            messages.warn("Zoom in on the plant first. The part in view is then scored.")
        else:
            _change(viewing, entered, box=tuple(entered.box))

    heat_off = FormButton("Hide the heat map", partial(_change, viewing, heat_for=""), key="h")
    whole = FormButton("Score it whole", partial(_change, viewing, box=None), key="w")
    return [
        heat_off if viewing.heat_for else FormButton("Heat map", heat, "For the chosen name.", "h"),
        FormButton("Score this part", crop, "Crop to what is in view, and score that.", "c"),
        *[whole] * bool(viewing.box),
    ]


def _subject(drawn: DrawnSurvey, record: Record, photo: SurveyPhoto, viewing: _Viewing) -> Subject:
    survey, look = drawn.survey, viewing.look
    suggestion, features = record.suggestion, features_of(survey, [record])
    jpeg, remarks = look.picture(sharp=viewing.is_sharp), [look.problem]
    try:
        if viewing.box:
            with st.spinner("Scoring the part in view"):
                of_part, features = look.of_part(drawn.known, viewing.box)
                suggestion = of_part.without(record.refused)
            remarks.append("These names are for the part that you cropped to.")
        if viewing.heat_for:
            with st.spinner("Covering each part of the photo in turn", show_time=True):
                jpeg = look.heat_map(viewing.heat_for)
            remarks.append(f"Yellow parts speak most for {viewing.heat_for}.")
    except InputError as error:
        viewing.box, viewing.heat_for = None, ""
        messages.warn(str(error))
    state, usual = state_of(record), record.name
    status = f"Saved as {state}" if record.name else state or "No name yet"
    is_sure = suggestion is not None and suggestion.verdict == Verdict.ONE
    if suggestion and not state:
        status = suggestion.verdict.title
        remarks.append(" ".join([suggestion.next_step, *suggestion.cautions]))
        is_doubted = suggestion.verdict == Verdict.UNFAMILIAR or suggestion.next_step == RULED_OUT
        if not (is_doubted or record.determinations):
            usual = suggestion.best
    noted = f"Count: {record.count:,}. {record.comment}" if record.count else record.comment
    title = [photo.file, photo.site * (photo.site not in photo.file)]
    if len(record.photos) > 1:
        title.append(
            f"{record.photos.index(photo) + 1} of {len(record.photos)} of {record.specimen}"
        )
    return Subject(
        survey.id,
        photo.number,
        " · ".join(filter(None, title)),
        status,
        bool(record.mark) or not (record.name or is_sure),
        list(filter(None, [*remarks, record.disagreement, noted])),
        jpeg,
        _choices(drawn, suggestion, features, record),
        usual,
        suggestion.something_else if suggestion else None,
    )


def _choices(
    drawn: DrawnSurvey, suggestion: Suggestion | None, features: Floats | None, record: Record
) -> list[Choice]:
    probabilities = dict(suggestion.likeliest if suggestion else ())
    others = [*drawn.likeness.names_like([record], _NAMES_LIKE), *new_names(drawn.survey)]
    others = [name for name in others if name not in record.refused]
    names = dict.fromkeys([*probabilities, *record.given_names, *others])
    return [
        Choice(
            name,
            drawn.html(name),
            probabilities.get(name),
            drawn.survey.common_names.of(name),
            drawn.references(features, name, _REFERENCES),
        )
        for name in list(names)[:MOST_CHOICES]
    ]
