"""A contact sheet: untick the odd ones, and name the rest with one press."""

from dataclasses import dataclass
from functools import cached_property, partial

import streamlit as st
from markupsafe import Markup

from shortlist.data.records.statements import Mark
from shortlist.pages.surveys import work
from shortlist.pages.surveys.drawn_survey import NOT_SAVED, DrawnSurvey, ticked_among
from shortlist.pages.surveys.sheet_queue import LEFTOVERS, SheetQueue
from shortlist.ui import controls, live, presenting
from shortlist.ui.cards import card_buttons
from shortlist.ui.cards.card_buttons import Button, Entered, FormButton
from shortlist.ui.cards.rendering import render
from shortlist.ui.state import messages
from shortlist.workflows.records.record import Record
from shortlist.workflows.surveys.sheets import (
    Sheet,
    features_of,
    is_unfamiliar,
    names_for_the_rest,
    names_to_offer,
)
from shortlist.workflows.surveys.suggesting import not_yet_sorted
from shortlist.workflows.wording.formatting import percent

_NAMES_COMPARED = 3
_TITLES = {"species": "{}", "group": "Look-alikes", "single": "The rest"}
_EXPLANATIONS = {
    "species": "Untick any that are something else, and confirm the rest. The least sure is last.",
    "group": "Untick the odd ones, and name the rest once.",
    "single": "Tick those whose name is right, and confirm them. Or tick one species, and name it.",
}
_TICK_FIRST = "Tick a photo first."


def show(drawn: DrawnSurvey) -> None:
    pending = not_yet_sorted(drawn.survey) if work.is_running(drawn.survey) else set()
    queue = SheetQueue(drawn.survey, drawn.likeness, pending)
    with st.container(horizontal=True, vertical_alignment="center"):
        if sheet := queue.in_view():
            sheets = {sheet.key: sheet} | queue.sheets
            controls.choice(
                st.selectbox,
                "Sheet",
                "sheet",
                {key: _listed(each) for key, each in sheets.items()},
                value=sheet.key,
                on_input=queue.turn,
                label_visibility="collapsed",
                width=380,
            )
        drawn.show_last_step()
    if sheet:
        st.html(_DrawnSheet(drawn, queue, sheet).html())
    elif drawn.survey.open:
        st.info("The next sheets are on their way.")
        presenting.redraw_when(lambda: not_yet_sorted(drawn.survey.reopened()) != pending)
    else:
        st.success("Every photo is done. The records and the report are under Results.")


def _listed(sheet: Sheet) -> str:
    title = _TITLES[sheet.kind].format(sheet.subject)
    like = f" of {sheet.records[0].specimen.rpartition('/')[2]}" * (sheet.kind == "group")
    return f"{title}{like} ({len(sheet.records):,})"


@dataclass(frozen=True)
class _DrawnSheet:
    drawn: DrawnSurvey
    queue: SheetQueue
    sheet: Sheet

    @property
    def _is_the_rest(self) -> bool:
        return self.sheet.key == LEFTOVERS

    @cached_property
    def _likeliest(self) -> dict[Record, str]:
        return {each: self.queue.likeliest(each) for each in self.sheet.shown if self._is_the_rest}

    @cached_property
    def _unticked(self) -> list[Record]:
        """Of the rest, only the last photo, or one that the model is sure of, comes ticked."""
        named = self._likeliest.items() if len(self._likeliest) > 1 else ()
        return [each for each, name in named if not (each.is_sure and name == each.best_name)]

    @cached_property
    def _offered(self) -> list[str]:
        if self.sheet.name:
            return [self.sheet.name]
        offer = names_for_the_rest if self._is_the_rest else names_to_offer
        return offer(self.sheet.shown, self.drawn.likeness)

    def html(self) -> Markup:
        drawn, sheet = self.drawn, self.sheet
        features = features_of(drawn.survey, sheet.shown)
        references = [
            (drawn.html(name), [*map(live.addresses(), jpegs)])
            for name in self._offered[: 0 if self._is_the_rest else _NAMES_COMPARED]
            if (jpegs := drawn.references(features, name, 4 if sheet.name else 3))
        ]
        title = Markup(_TITLES[sheet.kind]).format(drawn.html(sheet.subject))
        common = drawn.survey.common_names.of(sheet.name) if sheet.name else ""
        return render(
            "sheet",
            key=sheet.key,
            memory=card_buttons.digest_of((drawn.survey.id, sheet.key, self.queue.dealt_at)),
            title=title + f" ({common})" * bool(common),
            explanation=_EXPLANATIONS[sheet.kind],
            photos=drawn.tiles(
                sheet.shown,
                self._caption,
                self._unticked,
                lambda each: self._likeliest.get(each, ""),
            ),
            references=references,
            buttons=drawn.buttons(sheet.key, sheet.shown, self._buttons()),
        )

    def _caption(self, record: Record) -> list[str]:
        guess, name = record.suggestion, self._likeliest.get(record, self.sheet.name)
        chance = percent(guess.probability) if guess and guess.best == name else ""
        return [record.site, chance, record.disagreement]

    def _buttons(self) -> list[Button | FormButton]:
        sheet, beside = self.sheet, self.drawn.survey.common_names.beside
        is_new = sheet.kind == "group" and is_unfamiliar(sheet.shown)
        is_first = is_new or (self._is_the_rest and not any(self._likeliest.values()))
        label = "Name this species" if is_new else "Name the ticked" if self._is_the_rest else ""
        typing = self.drawn.name_button(
            label or "Another name", sheet.shown, self._settle, primary=is_first
        )
        names = [
            FormButton(
                "Confirm the ticked" if sheet.name else beside(name),
                partial(self._settle, name),
                f"Save the ticked photos as {name}.",
                primary=bool(sheet.name),
            )
            for name in self._offered
        ]
        if any(self._likeliest.values()):
            hint = "Save each ticked photo under the name that it shows."
            names.insert(
                0, FormButton("Confirm the ticked", self._confirm_each, hint, primary=True)
            )
        return [
            *([typing, *names] if is_first else [*names, typing]),
            FormButton("Ask an expert", partial(self._mark, "expert"), "For the ticked photos."),
            FormButton("Unusable", partial(self._mark, "unusable"), "For the ticked photos."),
            Button("Later", partial(self.queue.put_off, sheet), "Go to the next sheet."),
        ]

    def _settle(self, name: str, entered: Entered) -> None:
        ticked = ticked_among(self.sheet.shown, entered)
        refused = [
            each for each in self.sheet.shown if each not in ticked and not self._is_the_rest
        ]
        if ticked or name == self.sheet.name:
            names, refusals = dict.fromkeys(ticked, name), dict.fromkeys(refused, name)
            self.drawn.name(names, self.queue.turn, refusals)
        else:
            messages.warn(_TICK_FIRST)

    def _confirm_each(self, entered: Entered) -> None:
        ticked, shown = ticked_among(self.sheet.shown, entered), self._likeliest
        refused = {r: name for r, name in shown.items() if r not in (*ticked, *self._unticked)}
        if not all(map(shown.get, ticked)):
            messages.warn("A ticked photo has no name yet. Untick it, or press “Name the ticked”.")
        elif ticked or refused:
            self.drawn.name({each: shown[each] for each in ticked}, self.queue.turn, refused)
        else:
            messages.warn(_TICK_FIRST)

    def _mark(self, mark: Mark, entered: Entered) -> None:
        if not (ticked := ticked_among(self.sheet.shown, entered)):
            messages.warn(_TICK_FIRST)
            return
        with messages.reporting(NOT_SAVED):
            digests = [digest for record in ticked for digest in record.digests]
            self.drawn.visit.mark(self.drawn.survey, digests, mark)
            self.queue.turn()
