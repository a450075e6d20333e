"""What the sheets and the reviewer have in common: naming photos, and their reference photos."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from markupsafe import Markup

from shortlist.core import InputError
from shortlist.core.numerics.arrays import Floats
from shortlist.data.store.surveys import Entry
from shortlist.pages.identify import person
from shortlist.ui.cards.sample_cards import name_html
from shortlist.ui.pickers.name_box import ask_for_name
from shortlist.ui.state import messages, resources
from shortlist.ui.state.history import Deed, History, history_of
from shortlist.workflows.identify.known_photos import KnownPhotos
from shortlist.workflows.surveys import naming
from shortlist.workflows.surveys.naming import Step
from shortlist.workflows.surveys.sheets import named_as
from shortlist.workflows.surveys.survey import Survey


@dataclass(frozen=True)
class Desk:
    """For the survey as it was drawn, so that a late press acts on what the person saw."""

    survey: Survey

    @property
    def history(self) -> History:
        return history_of(self.survey.id)

    @property
    def last_step(self) -> Step | None:
        last = self.history.deeds[-1].what if self.history.deeds else None
        return last if isinstance(last, Step) else None

    def features(self, photos: Sequence[Entry]) -> Floats | None:
        return (
            self.survey.files.features([e.id for e in photos])
            if self.survey.has_the_same_model
            else None
        )

    @cached_property
    def known(self) -> KnownPhotos:
        """Nothing, if the model is no longer the one that made the suggestions."""
        try:
            return (
                resources.known_photos(self.survey.model)
                if self.survey.has_the_same_model
                else KnownPhotos()
            )
        except InputError:
            return KnownPhotos()

    def references(self, features: Floats | None, name: str, count: int) -> list[bytes]:
        """For a name that the model lacks, the survey's own photos of it."""
        survey = self.survey
        if features is not None and name in survey.classes and self.known.references:
            return self.known.pictures_like(features, survey.classes.index(name), count)
        return survey.files.pictures([entry.id for entry in named_as(survey, name)[:count]])

    def html(self, name: str) -> Markup:
        return name_html(name, self.survey.classes)

    def take(self, step: Step, then: Callable[[], None], if_undone: Callable[[], None]) -> None:
        survey, step = self.survey, step.on(self.survey)

        def undo() -> None:
            naming.take_back(survey, step)
            if_undone()

        def sign(name: str) -> None:
            with messages.reporting("Nothing was saved."):
                naming.take(survey, step, name)
                self.history.add(Deed(step, step.summary, undo))
                then()

        person.assume(survey.recorder)
        if step.name and step.photos:
            person.signed(sign, "")
        else:
            sign("")

    def ask_for_name(
        self, photos: Sequence[Entry], likeliest: Sequence[str], save: Callable[[str], None]
    ) -> None:
        survey = self.survey
        names = [*likeliest, *survey.given_names, *survey.classes, *survey.checklist_names]
        ask_for_name(
            "Give a species, genus or family",
            photos[0].name if len(photos) == 1 else f"{len(photos):,} photos",
            survey.files.pictures([entry.id for entry in photos]),
            names,
            save,
            survey.common_names,
        )
