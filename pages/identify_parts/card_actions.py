"""What the buttons on a specimen's card do: confirm, rename, undo and remove."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from shortlist.data.determinations import Determination, Determined
from shortlist.pages.identify_parts import person
from shortlist.ui import card_buttons, messages, photo_tray, resources
from shortlist.ui.card_buttons import Button
from shortlist.ui.name_box import ask_for_name
from shortlist.workflows.determining import Said
from shortlist.workflows.name_search import likeliest_first
from shortlist.workflows.survey import Survey

UNCHANGED = "The determination was not changed."


@dataclass(frozen=True)
class CardActions:
    """For the cards as they were drawn, so that a late press acts on what the person saw."""

    survey: Survey
    model: str
    saved: Sequence[Determined]

    def specimen_html(self, specimen: int, said: Said | None) -> str:
        best, buttons = self.survey.best_names[specimen], []
        if said is None:
            buttons = [
                Button("✓ Confirm", partial(self._sign, specimen, best), f"Save it as {best}.")
            ]
        else:
            last = said.determined[0]
            hint = f"Take back {last.determination.name}."
            buttons = [Button("Undo", partial(self._undo, specimen, last.id), hint)]
            if len(said.names) == 1 and not said.agreed:
                name = said.names[0]
                buttons.append(Button(f"✓ All are {name}", partial(self._sign, specimen, name)))
        rows = self.survey.rows[specimen].tolist()
        buttons += [Button("Another name", partial(self._rename, specimen)), self._removal(rows)]
        steps = [saved.id for saved in said.determined] if said else []
        return card_buttons.html((self._identities(rows), steps), *buttons)

    def photo_html(self, row: int) -> str:
        return card_buttons.html(self._identities([row]), self._removal([row], "Remove photo"))

    def _identities(self, rows: Sequence[int]) -> list[int]:
        """Two uploads can have one name and one content."""
        return [id(self.survey.batch.photos[row]) for row in rows]

    def _removal(self, rows: Sequence[int], label: str = "Remove") -> Button:
        photos = {self.survey.batch.photos[row] for row in rows}
        hint = "Take it off this page. A saved determination stays."
        return Button(label, partial(photo_tray.remove, photos), hint)

    def _rename(self, specimen: int) -> None:
        survey = self.survey
        ask_for_name(
            "Give it another name",
            survey.specimens.ids[specimen],
            [survey.batch.pictures[row] for row in survey.rows[specimen]],
            [
                *likeliest_first(survey.specimens, specimen),
                *survey.unrestricted.classes,
                *(saved.determination.name for saved in self.saved),
            ],
            partial(self._sign, specimen),
        )

    def _sign(self, specimen: int, name: str) -> None:
        last_time = self.saved[0].determination.person if self.saved else ""
        person.signed(partial(self._save, specimen, name), last_time)

    def _save(self, specimen: int, name: str, signature: str) -> None:
        survey = self.survey
        determination = Determination(
            specimen=survey.specimens.ids[specimen],
            name=name,
            suggested=survey.best_names[specimen],
            model=self.model,
            person=signature,
            date=datetime.date.today().isoformat(),
        )
        photos = [survey.batch.photos[row] for row in survey.rows[specimen]]
        with messages.reporting(UNCHANGED):
            resources.workspace().determinations.save(determination, photos)

    def _undo(self, specimen: int, determination_id: str) -> None:
        with messages.reporting(UNCHANGED):
            digests = self.survey.digests(specimen)
            resources.workspace().determinations.undo(determination_id, digests)
