"""Every photo of a survey, to pool, move, rename or remove."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from shortlist.pages.surveys.drawn_survey import NOT_SAVED, DrawnSurvey, state_of, ticked_among
from shortlist.ui import controls
from shortlist.ui.cards import card_buttons
from shortlist.ui.cards.card_buttons import Entered, FormButton
from shortlist.ui.cards.rendering import render
from shortlist.ui.state import dialogs, messages
from shortlist.workflows.records.record import Record
from shortlist.workflows.surveys.sheets import ON_A_SHEET
from shortlist.workflows.wording.formatting import counted

_Action = Callable[[DrawnSurvey, Sequence[Record]], None]


def show(drawn: DrawnSurvey) -> None:
    survey = drawn.survey
    with st.container(horizontal=True, vertical_alignment="center"):
        sites = {"": "Every site"} | {site: site for site in survey.sites}
        site = controls.choice(
            st.selectbox, "Site", "site", sites, label_visibility="collapsed", width=220
        )
        counts = Counter(record.name for record in survey.records if record.name)
        names = {"": "Any name"} | {name: f"{name} ({counts[name]:,})" for name in sorted(counts)}
        name = controls.choice(
            st.selectbox, "Name", "named", names, label_visibility="collapsed", width=300
        )
        hint = "`K12_leaf.jpg` and `K12_bark.jpg` become one specimen, K12."
        st.button("Pool by file name", help=hint, on_click=_pool_by_file_name, args=(drawn,))
        drawn.show_last_step()
    records = [record for record in survey.records if site in ("", record.site)]
    if name:
        records = drawn.likeness.oddest_first([each for each in records if each.name == name])
    start = (controls.pager(-(-len(records) // ON_A_SHEET)) - 1) * ON_A_SHEET
    shown = records[start : start + ON_A_SHEET]

    def press(action: _Action, entered: Entered) -> None:
        if ticked := ticked_among(shown, entered):
            with messages.reporting(NOT_SAVED):
                action(drawn, ticked)
        else:
            messages.warn("Tick a photo first.")

    actions: dict[str, tuple[_Action, str]] = {
        "One plant": (_pool, "Make them one specimen, and so one record."),
        "Separate": (_separate, "Make each of their photos a specimen."),
        "Move to a site": (_ask_for_site, ""),
        "Remove": (_ask_to_remove, "Take them out of the survey."),
    }
    buttons = [
        FormButton(label, partial(press, act), hint) for label, (act, hint) in actions.items()
    ]
    buttons.insert(
        -1, drawn.name_button("Give a name", (), lambda name, at: press(partial(_name, name), at))
    )
    key = f"all-{start}-{survey.log_end}"
    html = render(
        "sheet",
        key=key,
        memory=card_buttons.digest_of((survey.id, key, site, name)),
        title="",
        explanation="The oddest come first. " * bool(name)
        + "Tick some photos, and say what to do with them.",
        photos=drawn.tiles(shown, lambda record: [record.site, state_of(record)], shown),
        references=(),
        buttons=drawn.buttons("all", shown, buttons),
    )
    st.html(html)


def _pool(drawn: DrawnSurvey, records: Sequence[Record]) -> None:
    if len(records) < 2:
        messages.warn("Tick all the photos of one plant first.")
    else:
        drawn.visit.pool(drawn.survey, records)


def _separate(drawn: DrawnSurvey, records: Sequence[Record]) -> None:
    drawn.visit.set_specimens(drawn.survey, {at: "" for each in records for at in each.digests})


def _pool_by_file_name(drawn: DrawnSurvey) -> None:
    with messages.reporting(NOT_SAVED):
        if not drawn.visit.pool_by_file_name(drawn.survey):
            messages.confirm("No more file names go together.")


def _name(name: str, drawn: DrawnSurvey, records: Sequence[Record]) -> None:
    drawn.name(dict.fromkeys(records, name), lambda: None)


def _finish(action: Callable[[], None]) -> None:
    def reporting() -> None:
        with messages.reporting(NOT_SAVED):
            action()

    dialogs.finish(reporting)


def _ask_for_site(drawn: DrawnSurvey, records: Sequence[Record]) -> None:
    def draw(key: str) -> None:
        site = st.selectbox(
            "Site",
            drawn.survey.sites,
            index=None,
            placeholder="Choose one, or type a new one",
            accept_new_options=True,
            key=f"site {key}",
        )
        if st.button("Move", type="primary", disabled=not site) and site:
            _finish(partial(drawn.visit.move, drawn.survey, records, site))

    dialogs.open_dialog(f"Move {counted(sum(len(r.photos) for r in records), 'photo')}", draw)


def _ask_to_remove(drawn: DrawnSurvey, records: Sequence[Record]) -> None:
    digests = [digest for record in records for digest in record.digests]

    def draw(key: str) -> None:
        st.write(
            "They leave this survey with their notes, and Undo does not bring them back. Your "
            "original files stay, and each name that you gave stays with its photo."
        )
        if st.button("Yes, remove them", type="primary"):
            _finish(partial(drawn.visit.remove, drawn.survey, digests))

    dialogs.open_dialog(f"Remove {counted(len(digests), 'photo')}?", draw)
