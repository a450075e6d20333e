"""Giving a survey's photos a name or a mark, and taking that back."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from shortlist.data.photos.finding import Photo
from shortlist.data.store.determinations import Determination
from shortlist.data.store.surveys import Entry, Mark
from shortlist.workflows.surveys.survey import MARKS, Survey
from shortlist.workflows.wording.formatting import counted


@dataclass(frozen=True)
class Step:
    """One press, with what its photos were before it."""

    photos: Sequence[Entry]
    name: str = ""
    mark: Mark = ""
    aside: Sequence[Entry] = ()
    """Unticked on the sheet of their best name."""
    before: Mapping[int, Determination] = field(default_factory=dict)

    def on(self, survey: Survey) -> "Step":
        """With the names that its photos have now, so that it can be taken back."""
        named = survey.determined
        return replace(self, before={e.id: named[e.id] for e in self.photos if e.id in named})

    @property
    def summary(self) -> str:
        if not self.photos:
            return f"{counted(len(self.aside), 'photo')} as odd, to be named later"
        return f"{counted(len(self.photos), 'photo')} as {self.name or MARKS[self.mark].lower()}"

    @property
    def is_correction(self) -> bool:
        return bool(self.name) and any(entry.best != self.name for entry in self.photos)


def take(survey: Survey, step: Step, person: str) -> None:
    """Taking a step twice does no harm. A name is written first, as it counts above a mark."""
    if step.name and step.photos:
        today = datetime.date.today().isoformat()
        suggestions = survey.files.suggestions(step.photos)
        named = {
            entry: Determination(entry.name, step.name, entry.best, suggested.model, person, today)
            for entry, suggested in zip(step.photos, suggestions, strict=True)
        }
        _save(survey, named)
    marks: dict[int, Mark] = {entry.id: "aside" for entry in step.aside}
    survey.files.set_marks(marks | {entry.id: step.mark for entry in step.photos})
    if step.mark:
        survey.workspace.determinations.remove(
            [e.digest for e in step.photos if e.id in step.before]
        )


def take_back(survey: Survey, step: Step) -> None:
    _save(survey, {e: step.before[e.id] for e in step.photos if e.id in step.before})
    survey.files.set_marks({entry.id: entry.mark for entry in (*step.photos, *step.aside)})
    if step.name:
        unnamed = [entry.digest for entry in step.photos if entry.id not in step.before]
        survey.workspace.determinations.remove(unnamed)


def _save(survey: Survey, named: Mapping[Entry, Determination]) -> None:
    """With the small copies: two thousand originals would fill the disk a second time."""
    pictures = survey.files.pictures([entry.id for entry in named])
    survey.workspace.determinations.save_each(
        [
            (determination, [Photo.of(entry.name, picture, entry.digest)])
            for (entry, determination), picture in zip(named.items(), pictures, strict=True)
        ]
    )
