"""What a survey's tabs have in common: naming, undoing, and pictures to tick or compare."""

from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial

import streamlit as st
from markupsafe import Markup

from shortlist.core import InputError
from shortlist.core.numerics.arrays import Floats
from shortlist.data.records.log import Entry
from shortlist.pages.surveys.sheet_queue import SheetQueue
from shortlist.ui import live
from shortlist.ui.cards import card_buttons
from shortlist.ui.cards.card_buttons import Button, Entered, FormButton
from shortlist.ui.cards.rendering import render
from shortlist.ui.cards.sample_cards import name_html
from shortlist.ui.pickers.name_box import name_button
from shortlist.ui.state import messages, resources, view
from shortlist.ui.state.visits import signed, visit_to
from shortlist.ui.state.walks import LastStep
from shortlist.workflows.identify.known_photos import KnownPhotos
from shortlist.workflows.records.likeness import Likeness
from shortlist.workflows.records.record import MARKS, Record
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.surveys.sheets import named_as, names_to_offer
from shortlist.workflows.surveys.visit import Visit, give_common_name, summary_of
from shortlist.workflows.wording.formatting import counted

NOT_SAVED = "Nothing was saved."
_PHOTOS_ON_A_TILE = 7


@dataclass(frozen=True)
class DrawnSurvey:
    """The survey as it was drawn, so that a late press acts on what the person saw."""

    survey: StoredSurvey

    @property
    def visit(self) -> Visit:
        return visit_to(self.survey)

    @cached_property
    def likeness(self) -> Likeness:
        return Likeness(self.survey)

    def name(
        self,
        names: Mapping[Record, str],
        then: Callable[[], None],
        refused: Mapping[Record, str] | None = None,
    ) -> None:
        def save() -> None:
            self.visit.name_each(self.survey, names, refused or {})
            then()

        signed(self.survey, save)

    def name_button(
        self,
        label: str,
        records: Sequence[Record],
        save: Callable[[str, Entered], None],
        *,
        key: str = "",
        primary: bool = False,
    ) -> FormButton:
        survey = self.survey

        def names() -> list[str]:
            given, known = (name.text for name in survey.given_names), survey.common_names.by_name
            offered = names_to_offer(records, self.likeness) if records else []
            return [*offered, *given, *survey.scoring.classes, *survey.checklist_names, *known]

        def save_both(name: str, entered: Entered) -> None:
            with messages.reporting(NOT_SAVED):
                give_common_name(survey, name, entered.common_name)
                save(name, entered)

        subject = records[0].specimen if len(records) == 1 else "The ticked photos"
        return name_button(
            label, subject, names, save_both, survey.common_names, key=key, primary=primary
        )

    # Undoing

    @cached_property
    def last_step(self) -> Entry | None:
        return self.visit.last_step(self.survey)

    @cached_property
    def undoable(self) -> LastStep | None:
        if (step := self.last_step) is None:
            return None
        return LastStep(step.number, summary_of(step), partial(self._undo, step))

    def _undo(self, step: Entry) -> None:
        """Then show the photos that it was about."""
        self.visit.undo(self.survey, step)
        survey = self.survey.reopened()
        if view.get("tab") != "all" and (
            record := survey.record_with.get(step.statements[0].subject)
        ):
            SheetQueue(survey, Likeness(survey)).turn_to(record)
            view.update({"photo": record.photos[0].number if view.get("tab") else None})

    def show_last_step(self) -> None:
        if step := self.undoable:
            buttons = card_buttons.html(step.entry, step.button)
            st.html(render("last_step", summary=step.summary, buttons=buttons))

    # Pictures

    def tiles(
        self,
        records: Sequence[Record],
        caption: Callable[[Record], list[str]],
        unticked: Collection[Record],
        likeliest: Callable[[Record], str] = lambda record: "",
    ) -> list[dict[str, object]]:
        """The records as tiles, for the template of a sheet."""
        with self.survey.store.database.reading():
            return [
                self._tile(each, caption(each))
                | {"ticked": each not in unticked, "likeliest": self.html(likeliest(each))}
                for each in records
            ]

    def _tile(self, record: Record, caption: list[str]) -> dict[str, object]:
        jpegs = self.survey.store.photos.pictures(record.digests[:_PHOTOS_ON_A_TILE])
        jpeg, *others = map(live.addresses(), jpegs)
        number, pooled = record.photos[0].number, [counted(len(record.photos), "photo")]
        parts = [record.specimen.rpartition("/")[2], *pooled * bool(others), *caption]
        look = Button("Look closer", partial(view.update, {"tab": "photo", "photo": number}))
        return {
            "id": number,
            "name": record.specimen,
            "jpeg": jpeg,
            "others": others,
            "caption": " · ".join(filter(None, parts)),
            "buttons": card_buttons.html((self.survey.id, number), look),
        }

    def buttons(
        self, key: str, shown: Sequence[Record], buttons: Sequence[Button | FormButton]
    ) -> Markup:
        photos = [record.digests for record in shown]
        return card_buttons.html((self.survey.id, key, photos, self.survey.log_end), *buttons)

    @cached_property
    def known(self) -> KnownPhotos:
        """Nothing, if the model is no longer the one that made the suggestions."""
        with suppress(InputError):
            if self.survey.model and self.survey.is_scored_by_its_model:
                return resources.known_photos(self.survey.model)
        return KnownPhotos()

    def references(self, features: Floats | None, name: str, count: int) -> list[bytes]:
        """For a name that the model lacks, the survey's own photos of it."""
        survey, classes = self.survey, self.survey.scoring.classes
        if features is not None and name in classes and self.known.references:
            return self.known.pictures_like(features, classes.index(name), count)
        return survey.store.photos.pictures([r.digests[0] for r in named_as(survey, name)[:count]])

    def html(self, name: str) -> Markup:
        return name_html(name, self._names)

    @cached_property
    def _names(self) -> tuple[str, ...]:
        """They tell whether names are Latin, and so in italics."""
        return self.survey.scoring.classes or tuple(name.text for name in self.survey.given_names)


def ticked_among(records: Sequence[Record], entered: Entered) -> list[Record]:
    return [record for record in records if str(record.photos[0].number) in entered.ticked]


def state_of(record: Record) -> str:
    """Its name and its mark. It is empty while the record is open."""
    return " · ".join(filter(None, [record.name, MARKS.get(record.mark)]))
