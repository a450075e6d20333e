"""How a training went, and what it left out."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property

import numpy as np

from shortlist.core import (
    AverageK,
    Scores,
    TopK,
    evaluate,
)
from shortlist.core.names.class_names import some_of
from shortlist.core.names.species import differing_in_authority
from shortlist.core.parameters import PARAMETERS
from shortlist.core.rejection.something_else import USUAL_SHARE, LackingSpecies, chance_of
from shortlist.core.rejection.verdicts import ENOUGH_PHOTOS, LIKELY_SOMETHING_ELSE
from shortlist.core.results import frame
from shortlist.data.store.model_folders import ReferencePhotos
from shortlist.workflows.catalogue.report import Change
from shortlist.workflows.photos.decoding import Unreadable
from shortlist.workflows.training.retraining import change_sentence, change_table
from shortlist.workflows.training.species_report import Species, advice, each_species, species_table
from shortlist.workflows.wording.formatting import counted, percent

FEW_PHOTOS = 2


@dataclass(eq=False)
class Omissions:
    unreadable: list[Unreadable] = field(default_factory=list)
    unlabelled: list[str] = field(default_factory=list)
    rows_without_photo: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    knows_specimens: bool = False


@dataclass(frozen=True, eq=False)
class Training:
    photos: ReferencePhotos
    omissions: Omissions
    device: str
    n_near_copies: int = 0
    """The photos that are a copy of another, or come from one burst with it."""
    changes: Sequence[Change] = ()
    """Since an earlier model, if there was one."""

    @property
    def scores(self) -> Scores:
        return self.photos.scores

    @property
    def top_1_error(self) -> float | None:
        return evaluate(TopK(1).fit().predict(self.scores), self.scores).error

    @property
    def average_2_error(self) -> float | None:
        return evaluate(AverageK(2).fit(self.scores).predict(self.scores), self.scores).error

    @cached_property
    def species(self) -> list[Species]:
        return each_species(self.photos)

    @property
    def advice(self) -> list[str]:
        return advice(self.species)

    @property
    def missing_species(self) -> dict[str, float] | None:
        """How the photos of species that were left out in turn fared, at the usual settings."""
        if self.photos.trials is None or not len(strangers := self.photos.trials.strangers):
            return None
        well_learnt = np.array([*self.photos.counts.values()]) >= ENOUGH_PHOTOS
        lacking = LackingSpecies(strangers.familiarity, int(self.scores.labelled.sum()))
        chances = chance_of(
            USUAL_SHARE * lacking.can_be_told, lacking.evidence(strangers.familiarity)
        )
        is_sure = strangers.best_probability * (1 - chances) >= 1 - float(PARAMETERS["cost"].start)
        return {
            "n": len(strangers),
            "unfamiliar": float((chances >= LIKELY_SOMETHING_ELSE).mean()),
            "one": float((is_sure & well_learnt[strangers.best_name]).mean()),
        }

    @property
    def few_photos(self) -> dict[str, int]:
        counts = np.bincount(self.photos.labels).tolist()
        pairs = zip(self.scores.classes, counts, strict=True)
        return {name: count for name, count in pairs if count <= FEW_PHOTOS}

    @property
    def untested(self) -> list[str]:
        """Species of which no photo could be held out, as there is only one specimen."""
        tested = set(self.photos.labels[self.scores.labelled].tolist())
        return [name for column, name in enumerate(self.scores.classes) if column not in tested]

    @property
    def conflicts(self) -> list[list[str]]:
        """Copies of one file that stand under different species."""
        copies: dict[str, list[int]] = {}
        for row, digest in enumerate(self.scores.draw_keys or ()):
            copies.setdefault(digest, []).append(row)
        clashing = [rows for rows in copies.values() if len(set(self.photos.labels[rows])) > 1]
        return [[self.scores.ids[row] for row in rows] for rows in clashing]

    @property
    def summary(self) -> list[str]:
        scores = self.scores
        species = f"{scores.n_classes:,} species: {some_of(scores.classes, 4)}"
        lines = [f"Trained on {counted(len(scores), 'photo')} of {species}."]
        if self.top_1_error is None:
            lines.append("There are too few photos to test the model. Add more.")
        else:
            lines.append(
                f"On photos new to it, the best name is wrong {percent(self.top_1_error)} "
                f"of the time; two names on average miss {percent(self.average_2_error)}."
            )
        if self.top_1_error is not None and not self.omissions.knows_specimens:
            lines.append(
                "That is too optimistic if several photos show one plant: then give each plant a "
                "folder inside its species’ folder, or a specimen column in a table."
            )
        if self.n_near_copies:
            lines.append(
                f"Found {counted(self.n_near_copies, 'photo')} too like another to test it, such "
                "as copies and bursts. No photo was tested on a model that had seen its like."
            )
        if missing := self.missing_species:
            lines.append(
                f"When species were left out in turn, {percent(missing['unfamiliar'], 0)} of their "
                f"photos were called unfamiliar, and {percent(missing['one'], 0)} passed as one "
                "likely species."
            )
        if self.changes:
            lines.append(change_sentence(self.changes))
        return lines + self.omissions.notices

    @property
    def problems(self) -> dict[str, Sequence[object]]:
        few = [f"{name} ({count})" for name, count in self.few_photos.items()]
        return {
            "Left out, as they could not be read": self.omissions.unreadable,
            "Left out, as they have no label": self.omissions.unlabelled,
            "Rows of the table that match no photo, or several": self.omissions.rows_without_photo,
            "Species with only one or two photos, which need more": few,
            "Species with only one specimen, for which no error rate or promise holds": (
                self.untested
            ),
            "The same file under two species": [" = ".join(ids) for ids in self.conflicts],
            "Kept apart, though they seem to differ only in their authorities": [
                " and ".join(names) for names in differing_in_authority(self.scores.classes)
            ],
        }

    @property
    def figures(self) -> dict[str, object]:
        scores = self.scores
        return {
            "n": len(scores),
            "n_tested": int(scores.labelled.sum()),
            "n_classes": scores.n_classes,
            "top_1_error": self.top_1_error,
            "average_2_error": self.average_2_error,
            "basis": "held_out",
            "species": [asdict(species) for species in self.species],
            "advice": self.advice,
            "n_near_copies": self.n_near_copies,
            "missing_species": self.missing_species,
            "changes": [asdict(change) for change in self.changes],
            "few_photos": self.few_photos,
            "untested": self.untested,
            "conflicts": self.conflicts,
            "unlabelled": self.omissions.unlabelled,
            "unreadable": [asdict(skipped) for skipped in self.omissions.unreadable],
            "rows_without_photo": self.omissions.rows_without_photo,
            "notices": [*self.omissions.notices, *scores.notices],
            "device": self.device,
        }

    @property
    def lines(self) -> list[str]:
        """The whole report, for a terminal."""
        return [
            *self.summary,
            *_columns(species_table(self.species)),
            *_columns(change_table(self.changes)),
            *self.advice,
            *(f"{what}: {some_of(items, 3)}" for what, items in self.problems.items() if items),
            *self.scores.notices,
        ]


def _columns(rows: list[dict[str, object]]) -> list[str]:
    return ["", *frame(rows).to_string(index=False).splitlines(), ""] if rows else []
