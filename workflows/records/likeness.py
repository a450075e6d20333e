"""What a survey has learnt from its own names and unticks, about the photos that are still open."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

import numpy as np

from shortlist.core.heads.training import PARTS_OF_A_LAYER
from shortlist.core.look_alikes.neighbourhood import Neighbourhood
from shortlist.core.look_alikes.sorting import Sorting
from shortlist.core.numerics.arrays import Bools, Floats, Ints
from shortlist.data.records.database import Database
from shortlist.data.records.photo_store import PhotoStore
from shortlist.workflows.records.record import Record
from shortlist.workflows.records.stored_survey import StoredSurvey

_READ_AT_ONCE = 500
_LEAST_LIKENESS, _LEAST_REFUSED = 0.3, 0.25
LEAST_OFFERED = 0.05


class Likeness:
    """It knows the records that a network has looked at, and says nothing of any other."""

    def __init__(self, survey: StoredSurvey) -> None:
        scoring = survey.scoring
        unseen = survey.store.surveys.not_looked_at(survey.id, scoring.encoder)
        self._records = [each for each in survey.records if unseen.isdisjoint(each.digests)]
        self._row_of = {record: row for row, record in enumerate(self._records)}
        self._refused: dict[str, Bools] = defaultdict(lambda: np.zeros(len(self._records), bool))
        self._column_of: dict[str, int] = {}
        labels = np.full(len(self._records), -1)
        for row, record in enumerate(self._records):
            given = record.determination
            if given and not (given.name.qualifier or record.mark):
                labels[row] = self._column_of.setdefault(given.name.text, len(self._column_of))
            for name in record.refused:
                self._refused[name][row] = True
        self._names = [*self._column_of]
        self._recognised = _recognised(self._records)
        if self._records:
            specimens = tuple(tuple(record.digests) for record in self._records)
            self._near = _near(survey.store.database, scoring.encoder, scoring.n_layers, specimens)
            refused = np.array([self._refused[name] for name in self._names], bool)
            self._sorting = Sorting(self._near, labels, refused.reshape(-1, len(labels)).T)

    def best(self, record: Record) -> tuple[str, float]:
        """The name that it is most like, of those given here, and a rough chance of that."""
        if (row := self._row_of.get(record)) is None or (
            column := self._sorting.best.item(row)
        ) < 0:
            return "", 0
        name = self._names[column]
        return (name, self._sorting.chance.item(row)) if self._may_be(record, name) else ("", 0)

    def _may_be(self, record: Record, name: str) -> bool:
        """A model that recognises a species knows more of it than a few look-alikes show."""
        if name not in self._recognised or not record.suggestion:
            return True
        return dict(record.suggestion.likeliest).get(name, 0) >= LEAST_OFFERED

    def names_like(self, records: Sequence[Record], count: int) -> list[str]:
        """Of those given here, the likest first. None of the records was refused them."""
        if not len(rows := self._rows(records)):
            return []
        likeness = self._sorting.likeness[rows].mean(axis=0)
        columns = np.argsort(-likeness, kind="stable")
        names = (self._names[at] for at in columns if likeness[at] > _LEAST_LIKENESS)
        possible = (name for name in names if any(self._may_be(each, name) for each in records))
        return list(islice(possible, count))

    def possible_names(self, record: Record) -> list[str]:
        """Each name given here that a sheet could offer for it."""
        name, chance = self.best(record)
        return [name] * (chance >= LEAST_OFFERED) + self.names_like([record], len(self._names))

    def is_among_refusals(self, record: Record, name: str) -> bool:
        """Whether a person has said that the photos most like it are not of this name."""
        if name not in self._refused or (row := self._row_of.get(record)) is None:
            return False
        refused = self._refused[name][self._near.neighbours[row]]
        return bool(
            refused.any() and self._near.share_of(refused, np.array([row])) > _LEAST_REFUSED
        )

    def clumps(self, records: Iterable[Record], most: int) -> Iterator[list[Record]]:
        free = np.zeros(len(self._records), bool)
        free[self._rows(records)] = True
        for rows in self._sorting.clumps(free, most) if free.any() else ():
            yield [self._records[row] for row in rows.tolist()]

    def oddest_first(self, records: Sequence[Record]) -> list[Record]:
        """By how much more each looks like another named species than like its own."""

        def lead(record: Record) -> float:
            if record not in self._row_of or (column := self._column_of.get(record.name)) is None:
                return np.inf
            likeness = self._sorting.likeness[self._row_of[record]]
            return float(likeness[column] - np.delete(likeness, column).max(initial=0))

        return sorted(records, key=lead)

    def _rows(self, records: Iterable[Record]) -> Ints:
        return np.array([self._row_of[each] for each in records if each in self._row_of], np.intp)


def _recognised(records: Iterable[Record]) -> set[str]:
    """The names that the model had first for most of the photos that were given them."""
    lead = Counter[str]()
    for record in records:
        if record.suggestion and record.determinations and (name := record.name):
            lead[name] += 1 if record.best_name == name else -1
    return set(+lead)


@lru_cache(maxsize=4)
def _near(
    database: Database, encoder: str, n_layers: int, specimens: tuple[tuple[str, ...], ...]
) -> Neighbourhood:
    """It does not depend on the names, and so outlasts each press, and each rerun's own store."""
    photos, rows = PhotoStore(database), []
    for start in range(0, len(specimens), _READ_AT_ONCE):
        part = specimens[start : start + _READ_AT_ONCE]
        found = photos.features((digest for each in part for digest in each), encoder)
        rows += [np.mean([_telling(found[at], n_layers) for at in each], axis=0) for each in part]
    features = np.array(rows)
    # DINOv2's tokens of unlike things are far apart. Other networks' features all point one way.
    return Neighbourhood.of(features if n_layers > 1 else features - features.mean(axis=0))


def _telling(features: Floats, n_layers: int) -> Floats:
    """Without labels, the last layer's class token alone tells species apart best."""
    return features if n_layers == 1 else features.reshape(n_layers, PARTS_OF_A_LAYER, -1)[-1, 0]
