"""What the buttons on a specimen's card do: confirm, rename, explain, undo and remove."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from markupsafe import Markup

from shortlist.core.rejection.verdicts import Verdict
from shortlist.data.records.log import Entry
from shortlist.pages.identify.heat_dialog import open_heat_dialog
from shortlist.ui.cards import card_buttons
from shortlist.ui.cards.card_buttons import Button, Entered, FormButton
from shortlist.ui.cards.specimen_cards import PHOTOS_SHOWN
from shortlist.ui.pickers.name_box import name_button
from shortlist.ui.state import messages
from shortlist.ui.state.visits import signed, visit_to
from shortlist.workflows.identify.answers import Answers
from shortlist.workflows.identify.name_search import likeliest_first
from shortlist.workflows.identify.suggestions import answered
from shortlist.workflows.identify.verdict_wording import verdict_of
from shortlist.workflows.records.common_names import CommonNames
from shortlist.workflows.records.named_photos import determinations_in
from shortlist.workflows.records.record import Record
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.surveys.visit import give_common_name, summary_of


@dataclass(frozen=True)
class CardActions:
    """The cards' buttons. They keep what was drawn, so a late press acts on what was seen."""

    survey: StoredSurvey
    answers: Answers
    records: Sequence[Record]
    model: str
    common: CommonNames

    def specimen_html(self, specimen: int) -> Markup:
        record, identification = self.records[specimen], self.answers.identification
        best, names = identification.best_names[specimen], record.given_names
        buttons: list[Button | FormButton] = []
        is_unfamiliar = verdict_of(self.answers, specimen) == Verdict.UNFAMILIAR
        if not (names or is_unfamiliar or best in record.refused):
            buttons.append(
                Button("✓ Confirm", partial(self._name, specimen, best), f"Save it as {best}.")
            )
        entries = [
            self.survey.facts.named_in[at] for at in record.digests if at in self.survey.facts.names
        ]
        # A name from a survey may be one of a whole sheet's, and is undone there.
        if entries and (step := self.survey.store.log.entry(max(entries))).survey == self.survey.id:
            buttons.append(
                Button("Undo", partial(self._undo, step), f"Take back {summary_of(step)}.")
            )
        if len(names) == 1 and not record.determination:
            buttons.append(Button(f"✓ All are {names[0]}", partial(self._name, specimen, names[0])))
        show_heat = partial(open_heat_dialog, identification, specimen)
        buttons += [
            self._naming(specimen, "Name it" if is_unfamiliar and not names else "Another name"),
            Button("Where it looked", show_heat, "Show which parts of the photo speak for a name."),
            self._removal(record.digests),
        ]
        return card_buttons.html((self.survey.id, record.digests, entries), *buttons)

    def photo_buttons(self, specimens: Sequence[int]) -> dict[int, Markup]:
        """Each row's buttons, for the specimens that have several photos."""
        rows = (self.answers.identification.rows[at].tolist() for at in specimens)
        return {
            row: self._photo_html(row) for its in rows if len(its) > 1 for row in its[:PHOTOS_SHOWN]
        }

    def _photo_html(self, row: int) -> Markup:
        digest = self.answers.identification.batch.photos[row].digest
        return card_buttons.html((self.survey.id, digest), self._removal([digest], "Remove photo"))

    def _removal(self, digests: Sequence[str], label: str = "Remove") -> Button:
        def remove() -> None:
            with messages.reporting("Nothing was removed."):
                visit_to(self.survey).remove(self.survey, digests)

        return Button(label, remove, "Take it off this page. A saved determination stays.")

    def _naming(self, specimen: int, label: str) -> FormButton:
        identification, store = self.answers.identification, self.survey.store

        def names() -> list[str]:
            given = (each.name.text for each in reversed(determinations_in(store).values()))
            likeliest = likeliest_first(identification.specimens, specimen)
            return [*likeliest, *identification.unrestricted.classes, *given, *self.common.by_name]

        def save(name: str, entered: Entered) -> None:
            with messages.reporting("The name was not saved."):
                give_common_name(self.survey, name, entered.common_name)
                self._name(specimen, name)

        subject = identification.specimens.ids[specimen]
        return name_button(label, subject, names, save, self.common)

    def _name(self, specimen: int, name: str) -> None:
        visit, record = (
            visit_to(self.survey),
            answered(self.records, self.answers, specimen, self.model),
        )
        signed(self.survey, partial(visit.name, self.survey, [record], name))

    def _undo(self, step: Entry) -> None:
        with messages.reporting("Nothing was taken back."):
            visit_to(self.survey).undo(self.survey, step)
