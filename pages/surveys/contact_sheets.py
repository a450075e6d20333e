"""A contact sheet: untick the odd ones, and name the rest with one press."""

from collections.abc import Sequence
from functools import partial

import streamlit as st
from markupsafe import Markup

from shortlist.data.store.surveys import Entry, Mark
from shortlist.pages.surveys.desk import Desk
from shortlist.ui import controls
from shortlist.ui.cards import card_buttons
from shortlist.ui.cards.card_buttons import Button, Entered, FormButton
from shortlist.ui.cards.rendering import render
from shortlist.ui.state import messages, view
from shortlist.workflows.surveys.naming import Step
from shortlist.workflows.surveys.sheets import (
    Sheet,
    more_like,
    names_to_offer,
    new_names,
    sheets_of,
)
from shortlist.workflows.wording.formatting import percent

_LIKE = "like-"
_NAMES_COMPARED = 3
_TITLES = {
    "species": "{}",
    "group": "Look-alikes",
    "perhaps": "Perhaps {}",
    "odd": "Not {}",
    "single": "On its own",
    "like": "More like {}",
}
_EXPLANATIONS = {
    "species": "Untick any that are something else, and confirm the rest. The least sure is last.",
    "group": "The model is not sure of these, but they look alike. It may lack their species. "
    "Untick the odd ones, which stay here, and name the rest once.",
    "perhaps": "The model is not sure. Untick the odd ones, and choose a name for the rest.",
    "odd": "You unticked these. Leave those of one species ticked, and choose a name for them.",
    "single": "The model may lack this species. Compare it closely, and choose a name.",
    "like": "The open photos nearest to yours, of which only the closest are ticked. Unticked ones "
    "stay on their sheets.",
}


def show(desk: Desk) -> None:
    sheets = {sheet.key: sheet for sheet in sheets_of(desk.survey)}
    if view.get("sheet").startswith(_LIKE) and desk.survey.has_the_same_model:
        like = more_like(desk.survey, desk.known, view.get("sheet").removeprefix(_LIKE))
        sheets = ({like.key: like} if like else {}) | sheets
    with st.container(horizontal=True, vertical_alignment="center"):
        if sheets:
            options = {key: _listed(sheet) for key, sheet in sheets.items()}
            key = controls.choice(
                st.selectbox, "Sheet", "sheet", options, label_visibility="collapsed", width=380
            )
        _last_step(desk)
    if sheets:
        keys = list(sheets)
        _show_sheet(desk, sheets[key], keys[(keys.index(key) + 1) % len(keys)])
    else:
        st.success("Every photo is done. The records and the report are under Results.")


def _listed(sheet: Sheet) -> str:
    if sheet.kind == "single":
        return sheet.photos[0].name
    title = _TITLES[sheet.kind].format(sheet.subject) + f" {sheet.subject}" * (
        sheet.kind == "group"
    )
    return f"{title} ({len(sheet.photos):,})"


def more_like_buttons(desk: Desk) -> list[Button]:
    """One, after a correction."""
    if (step := desk.last_step) is None or not (step.is_correction and desk.survey.open):
        return []
    go = partial(view.update, {"tab": None, "sheet": _LIKE + step.name})
    return [Button("More like this", go, f"Find more photos like those of {step.name}.", "l")]


def _last_step(desk: Desk) -> None:
    if step := desk.last_step:
        buttons = [*desk.history.undo_buttons(), *more_like_buttons(desk)]
        html = card_buttons.html((desk.survey.id, len(desk.history.deeds)), *buttons)
        st.html(render("last_step", summary=step.summary, buttons=html))


def _show_sheet(desk: Desk, sheet: Sheet, next_key: str) -> None:
    survey, shown = desk.survey, sheet.shown
    ids, offered = [entry.id for entry in shown], names_to_offer(survey, shown)
    features, common = desk.features(shown), survey.common_names.of(sheet.subject)
    compared = [sheet.name] if sheet.name else [name for name, _ in offered[:_NAMES_COMPARED]]
    references = [
        (desk.html(name), jpegs)
        for name in compared
        if (jpegs := desk.references(features, name, 4 if sheet.name else 3))
    ]
    title = Markup(_TITLES[sheet.kind]).format(desk.html(sheet.subject))
    rest = len(sheet.photos) - len(shown)
    html = render(
        "sheet",
        key=sheet.key,
        title=title + f" ({common})" * bool(common),
        explanation=_EXPLANATIONS[sheet.kind] + f" {rest:,} more come after these." * bool(rest),
        photos=[
            {
                "id": entry.id,
                "name": entry.name,
                "jpeg": jpeg,
                "ticked": entry.id not in sheet.unticked,
                "caption": _caption(sheet, entry),
            }
            for entry, jpeg in zip(shown, survey.files.pictures(ids), strict=True)
        ],
        references=references,
        buttons=card_buttons.html(
            (survey.id, sheet.key, ids), *_buttons(desk, sheet, offered, next_key)
        ),
    )
    st.html(html)


def _caption(sheet: Sheet, entry: Entry) -> str:
    parts = [entry.name.rpartition("/")[2], entry.site]
    if sheet.kind in ("species", "perhaps"):
        parts.append(percent(entry.probability))
    return " · ".join(parts)


def _buttons(
    desk: Desk, sheet: Sheet, offered: Sequence[tuple[str, float]], next_key: str
) -> list[Button | FormButton]:
    def settle(name: str, mark: Mark, entered: Entered) -> None:
        ticked = _ticked(sheet, entered)
        aside = [e for e in sheet.shown if e not in ticked and sheet.kind == "species"]
        if not (ticked or aside):
            messages.warn("Tick a photo first.")
            return
        following = sheet.key if len(sheet.photos) > len(ticked + aside) else next_key
        desk.take(
            Step(ticked, name, mark, aside),
            then=partial(view.update, {"sheet": None if sheet.kind == "like" else following}),
            if_undone=partial(view.update, {"sheet": sheet.key}),
        )

    def ask(entered: Entered) -> None:
        if ticked := _ticked(sheet, entered):
            likeliest = [name for name, _ in offered]
            desk.ask_for_name(ticked, likeliest, lambda name: settle(name, "", entered))
        else:
            messages.warn("Tick the photos to name first.")

    def naming(name: str, label: str, *, primary: bool = False) -> FormButton:
        hint = f"Save the ticked photos as {name}."
        return FormButton(label, partial(settle, name, ""), hint, primary=primary)

    beside = desk.survey.common_names.beside
    if sheet.name:
        names = [naming(sheet.name, "Confirm the ticked", primary=True)]
    else:
        names = [naming(name, f"{beside(name)} · {percent(p)}") for name, p in offered]
        names += [naming(name, beside(name)) for name in new_names(desk.survey)]
    look_closer = partial(view.update, {"tab": "photo", "photo": sheet.shown[-1].id})
    return [
        *names,
        FormButton("Another name", ask, "For the ticked photos."),
        FormButton("Ask an expert", partial(settle, "", "expert"), "For the ticked photos."),
        FormButton("Unusable", partial(settle, "", "unusable"), "For the ticked photos."),
        Button("Look closer", look_closer, "Open the last photo of this sheet at full size."),
        Button("Later", partial(view.update, {"sheet": next_key}), "Go to the next sheet."),
    ]


def _ticked(sheet: Sheet, entered: Entered) -> list[Entry]:
    return [entry for entry in sheet.shown if str(entry.id) in entered.ticked]
