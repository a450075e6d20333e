"""What the buttons on a specimen's card do: confirm, rename, explain, undo and remove."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from markupsafe import Markup

from shortlist.data.store.determinations import Determination, Determined
from shortlist.pages.identify import person
from shortlist.pages.identify.heat_dialog import open_heat_dialog
from shortlist.ui.cards import card_buttons
from shortlist.ui.cards.card_buttons import Button
from shortlist.ui.pickers.name_box import ask_for_name
from shortlist.ui.state import messages, photo_tray, resources
from shortlist.workflows.identify.common_names import CommonNames
from shortlist.workflows.identify.determining import Said
from shortlist.workflows.identify.identification import Identification
from shortlist.workflows.identify.name_search import likeliest_first

UNCHANGED = "The determination was not changed."


@dataclass(frozen=True)
class CardActions:
    """For the cards as they were drawn, so that a late press acts on what the person saw."""

    identification: Identification
    model: str
    saved: Sequence[Determined]
    common: CommonNames

    def specimen_html(self, specimen: int, said: Said | None) -> Markup:
        best, buttons = self.identification.best_names[specimen], []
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
        rows = self.identification.rows[specimen].tolist()
        show_heat = partial(open_heat_dialog, self.identification, specimen)
        buttons += [
            Button("Another name", partial(self._rename, specimen)),
            Button("Where it looked", show_heat, "Show which parts of the photo speak for a name."),
            self._removal(rows),
        ]
        steps = [saved.id for saved in said.determined] if said else []
        return card_buttons.html((self._identities(rows), steps), *buttons)

    def photo_html(self, row: int) -> Markup:
        return card_buttons.html(self._identities([row]), self._removal([row], "Remove photo"))

    def _identities(self, rows: Sequence[int]) -> list[int]:
        """Two uploads can have one name and one content."""
        return [id(self.identification.batch.photos[row]) for row in rows]

    def _removal(self, rows: Sequence[int], label: str = "Remove") -> Button:
        photos = {self.identification.batch.photos[row] for row in rows}
        hint = "Take it off this page. A saved determination stays."
        return Button(label, partial(photo_tray.remove, photos), hint)

    def _rename(self, specimen: int) -> None:
        identification = self.identification
        ask_for_name(
            "Give it another name",
            identification.specimens.ids[specimen],
            [identification.batch.pictures[row] for row in identification.rows[specimen]],
            [
                *likeliest_first(identification.specimens, specimen),
                *identification.unrestricted.classes,
                *(saved.determination.name for saved in self.saved),
                *self.common.by_name,
            ],
            partial(self._sign, specimen),
            self.common,
        )

    def _sign(self, specimen: int, name: str) -> None:
        last_time = self.saved[0].determination.person if self.saved else ""
        person.signed(partial(self._save, specimen, name), last_time)

    def _save(self, specimen: int, name: str, signature: str) -> None:
        identification = self.identification
        determination = Determination(
            specimen=identification.specimens.ids[specimen],
            name=name,
            suggested=identification.best_names[specimen],
            model=self.model,
            person=signature,
            date=datetime.date.today().isoformat(),
        )
        photos = [identification.batch.photos[row] for row in identification.rows[specimen]]
        with messages.reporting(UNCHANGED):
            resources.workspace().determinations.save(determination, photos)

    def _undo(self, specimen: int, determination_id: str) -> None:
        with messages.reporting(UNCHANGED):
            digests = self.identification.digests(specimen)
            resources.workspace().determinations.undo(determination_id, digests)
