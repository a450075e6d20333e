"""A survey's photos in the reviewer."""

from dataclasses import dataclass
from functools import partial

import streamlit as st

from shortlist.core import InputError
from shortlist.core.names.doubt import doubted, genus_only
from shortlist.core.numerics.arrays import Floats
from shortlist.data.store.surveys import Entry, Mark, Note, Suggestion
from shortlist.pages.surveys.contact_sheets import more_like_buttons
from shortlist.pages.surveys.desk import Desk
from shortlist.pages.surveys.notes import ask_for_note
from shortlist.ui import controls
from shortlist.ui.cards import reviewer
from shortlist.ui.cards.card_buttons import Button, Entered, FormButton
from shortlist.ui.cards.reviewer import MOST_CHOICES, Choice, Subject, with_choice
from shortlist.ui.state import messages, view
from shortlist.ui.state.history import Walk
from shortlist.workflows.surveys.close_look import CloseLook
from shortlist.workflows.surveys.naming import Step
from shortlist.workflows.surveys.sheets import new_names
from shortlist.workflows.surveys.survey import GREEN, verdict_title

_REFERENCES = 3


@dataclass
class _Viewing:
    """How the photo in the reviewer is being looked at."""

    look: CloseLook
    chosen: str | None = None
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


def show(desk: Desk) -> None:
    survey = desk.survey
    by_id = {entry.id: entry for entry in survey.photos}
    wanted = {"all": survey.photos, "expert": survey.for_an_expert}.get(
        view.get("review"), survey.open
    )
    walk = Walk(desk.history, list(by_id), {entry.id for entry in wanted})
    if walk.current is None:
        reviewer.show_end(walk, "No such photo is left. The records and report are under Results.")
        return
    entry = by_id[walk.current]
    viewing = _viewing(desk, entry)
    subject = _subject(desk, entry, viewing)

    def settle(name: str, mark: Mark = "") -> None:
        step = Step([entry], name, mark)
        desk.take(step, partial(walk.leave, entry.id), partial(walk.return_to, entry.id))

    def to_genus(name: str) -> None:
        if genus := genus_only(name, survey.classes):
            settle(genus)
        else:
            messages.warn(f"“{name}” does not show its genus. Type it under Another name.")

    names = [choice.name for choice in subject.choices]
    with_doubt = with_choice(lambda name: settle(doubted(name, survey.classes)))
    decisions: list[Button | FormButton] = [
        FormButton("cf.", with_doubt, "Save the chosen name, with a doubt.", "f"),
        FormButton("Genus only", with_choice(to_genus), "Save the chosen name’s genus.", "g"),
        Button("Another name", partial(desk.ask_for_name, [entry], names, settle), key="n"),
        Button("Ask an expert", partial(settle, "", "expert"), key="e"),
        Button("Unusable", partial(settle, "", "unusable"), key="u"),
        Button("Notes", partial(ask_for_note, survey, entry), "Count, comment, date, place.", "m"),
    ]
    tools = [*_tools(viewing, names[0]), *more_like_buttons(desk)]
    sharpen = partial(_change, viewing, is_sharp=True)
    reviewer.show(subject, walk, settle, decisions, tools, None if viewing.is_sharp else sharpen)


def _viewing(desk: Desk, entry: Entry) -> _Viewing:
    """Only the last photo's is kept, since it holds the whole picture."""
    key = desk.survey.id, desk.survey.model, entry.id, entry.origin, desk.survey.state_of(entry)
    if st.session_state.get("viewing", (None,))[0] != key:
        st.session_state["viewing"] = key, _Viewing(CloseLook(desk.survey, entry))
    viewing: _Viewing = st.session_state["viewing"][1]
    return viewing


def _change(viewing: _Viewing, entered: Entered, **changes: object) -> None:
    """The photo is drawn again, and the name that was chosen must stay chosen."""
    vars(viewing).update({"chosen": next(iter(entered.ticked), None)} | changes)


def _tools(viewing: _Viewing, best: str) -> list[Button | FormButton]:
    def heat(entered: Entered) -> None:
        _change(viewing, entered, heat_for=next(iter(entered.ticked), best))

    def crop(entered: Entered) -> None:
        if tuple(entered.box) == (0, 0, 1, 1):
            messages.warn("Zoom in on the plant first. The part in view is then scored.")
        else:
            _change(viewing, entered, box=tuple(entered.box), chosen=None)

    heat_off = FormButton("Hide the heat map", partial(_change, viewing, heat_for=""), key="h")
    whole = FormButton("Score it whole", partial(_change, viewing, box=None, chosen=None), key="w")
    return [
        heat_off if viewing.heat_for else FormButton("Heat map", heat, "For the chosen name.", "h"),
        FormButton("Score this part", crop, "Crop to what is in view, and score that.", "c"),
        *[whole] * bool(viewing.box),
    ]


def _subject(desk: Desk, entry: Entry, viewing: _Viewing) -> Subject:
    survey, look = desk.survey, viewing.look
    (suggestion,), features = survey.files.suggestions([entry]), desk.features([entry])
    jpeg, remarks = look.picture(sharp=viewing.is_sharp), [look.problem]
    try:
        if viewing.box:
            with st.spinner("Scoring the part in view"):
                suggestion, features = look.of_part(desk.known, viewing.box)
            remarks.append("These names are for the part that you cropped to.")
        if viewing.heat_for:
            with st.spinner("Covering each part of the photo in turn", show_time=True):
                jpeg = look.heat_map(viewing.heat_for)
            remarks.append(f"Yellow parts speak most for {viewing.heat_for}.")
    except InputError as error:
        viewing.box, viewing.heat_for = None, ""
        messages.warn(str(error))
    saved, state = survey.determined.get(entry.id), survey.state_of(entry)
    is_rejected = suggestion.verdict == "unfamiliar" or (entry.mark and not viewing.box)
    usual = saved.name if saved else "" if is_rejected else suggestion.candidates[0][0]
    remarks += [suggestion.advice * (not state), _noted(survey.files.notes().get(entry.id, Note()))]
    return Subject(
        survey.id,
        entry.id,
        entry.name if entry.site in entry.name else f"{entry.name} · {entry.site}",
        f"Saved as {state}" if saved else state or verdict_title(suggestion.verdict),
        not saved and (bool(state) or suggestion.verdict != GREEN),
        list(filter(None, remarks)),
        jpeg,
        _choices(desk, suggestion, features, saved.name if saved else ""),
        viewing.chosen or usual,
    )


def _noted(note: Note) -> str:
    return f"Count: {note.count:,}. {note.comment}" if note.count else note.comment


def _choices(
    desk: Desk, suggestion: Suggestion, features: Floats | None, saved: str
) -> list[Choice]:
    probabilities = dict(suggestion.candidates)
    names = dict.fromkeys(filter(None, [*probabilities, saved, *new_names(desk.survey)]))
    return [
        Choice(
            name,
            desk.html(name),
            probabilities.get(name),
            desk.survey.common_names.of(name),
            desk.references(features, name, _REFERENCES),
        )
        for name in list(names)[:MOST_CHOICES]
    ]
