"""A batch of photos as specimens, each with a list of names and a verdict.

The Identify page and the identify command both get their answers here. The photos go through the
same steps as the model's calibration photos, so that a rule is fitted on what it is used on.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from shortlist.core import (
    Count,
    HierarchicalError,
    InputError,
    Pooling,
    Regrouping,
    Reject,
    Rule,
    Scores,
    Sets,
    Shift,
    Taxonomy,
    check_shift,
)
from shortlist.core.field.adaptation import Adapter, why_not_adapt
from shortlist.core.field.counts import counts_from
from shortlist.core.numerics.arrays import Bools, Floats, Ints
from shortlist.core.rejection.familiarity import USUAL_WARINESS, is_strange, look_alike_groups
from shortlist.core.rejection.verdicts import Verdict
from shortlist.core.steps.pooling import distinct_photos, specimens_of
from shortlist.workflows.fitting.checklists import calibration_under
from shortlist.workflows.fitting.preparation import prepared
from shortlist.workflows.fitting.rule_choice import MIN_PHOTOS_TO_FIT
from shortlist.workflows.identify.judging import Samples, TrackRecord
from shortlist.workflows.identify.kingdoms import plants_among
from shortlist.workflows.identify.known_photos import KnownPhotos
from shortlist.workflows.photos.scoring import ScoredPhotos, joined

_TAXA_IN_SHORT = 2
_LEAST_FOR_A_MIX = 10


class Identification:
    """All that does not depend on a slider. `apart` is for rules that need labels."""

    def __init__(
        self,
        batch: ScoredPhotos,
        known_photos: KnownPhotos,
        specimens: Sequence[str] = (),
        checklist: Regrouping | None = None,
        scaling: str | None = None,
        taxonomy: Taxonomy | None = None,
        apart: bool = True,
        adapt: bool = False,
        plants_only: bool = False,
    ) -> None:
        self.plants = plants_among(batch.required_scores().classes) if plants_only else None
        self.has_checklist = checklist is not None
        """Whether a person gave one. If not, `checklist` may be all the plants."""
        checklist = checklist or self.plants
        self.batch, self.known_photos, self.checklist = batch, known_photos, checklist
        self.scaling_error: InputError | None = None
        self.unrestricted = joined([batch.required_scores()], specimens if any(specimens) else None)
        photos = checklist.apply(self.unrestricted) if checklist else self.unrestricted
        calibration = held_out = calibration_under(checklist, known_photos.calibration)
        if calibration is not None and scaling:
            try:
                held_out = prepared(calibration, scaling=scaling)
                calibration = (
                    held_out if apart else prepared(calibration, scaling=scaling, apart=False)
                )
                photos = photos.through(calibration.steps)
            except InputError as error:
                self.scaling_error = error
        self.calibration = calibration
        well_learnt = known_photos.well_learnt(photos.classes)
        self._held_out: Samples | None = None
        """For the track record, which photos that fitted the scaling would flatter."""
        if held_out is not None:
            familiarity = known_photos.familiarity_of_calibration(held_out)
            self._held_out = Samples.of_photos(held_out, familiarity, well_learnt)
        familiarity = known_photos.familiarity_of(batch)
        self._photos = Samples.of_photos(photos, familiarity, well_learnt)
        self._specimens = self._photos.pooled() if any(specimens) else self._photos
        self.taxonomy = taxonomy.over(photos.classes) if taxonomy else None
        self.rows = specimens_of(photos)
        """Each specimen's photos."""
        self.is_pooled = _has_several_photos(photos)
        self.adapter: Adapter | None = None
        if adapt and calibration is not None and not self.why_not_adapt:
            self.adapter = Adapter(calibration, self._specimens.scores, self._familiar)

    @property
    def photos(self) -> Scores:
        return self._photos.scores

    @property
    def specimens(self) -> Scores:
        return self.adapter.scores if self.adapter else self._specimens.scores

    @cached_property
    def shift(self) -> Shift | None:
        """None without calibration photos, and for too few specimens to make a mix."""
        if (calibration := self.calibration) is None or len(self.rows) < _LEAST_FOR_A_MIX:
            return None
        if calibration.labels is not None:
            calibration = calibration.labelled_part
        return check_shift(calibration, self.photos)

    @property
    def is_unlike_calibration(self) -> bool:
        """Whether the batch is shifted, and nothing has been done about it."""
        return bool(self.shift and self.shift.shifted and not self.adapter)

    @cached_property
    def why_not_adapt(self) -> str | None:
        if self.calibration is None or self.calibration.labels is None:
            return "Adapting needs a model calibrated with labelled photos."
        return why_not_adapt(self.calibration, self._specimens.scores, self._familiar)

    @cached_property
    def _familiar(self) -> Bools:
        """A species that the model lacks must not swell a known one, or be drawn to it."""
        strange = is_strange(self._specimens.familiarity, USUAL_WARINESS)
        return ~(strange | (self.other_kind_share >= 0.5))

    def counts(self, specimens: Bools) -> list[Count]:
        if self.calibration is None or self.calibration.labels is None:
            raise InputError("Correcting counts needs a model calibrated with labelled photos.")
        if not specimens.any():
            raise InputError("Every specimen is unfamiliar, so there is nothing to count.")
        return counts_from(self.calibration, self._specimens.scores.take(specimens))

    def named_alone(self, specimen: int) -> str:
        """The best name that the specimen has without adapting."""
        return self.specimens.classes[int(self._specimens.scores.best[specimen])]

    @property
    def members_disagree(self) -> Bools:
        return self._specimens.disagree

    @property
    def familiarity(self) -> Floats | None:
        """Each specimen's, from 0 to 1. It is low for a species that the model lacks."""
        return self._specimens.familiarity if self.known_photos.gives_familiarity else None

    @cached_property
    def pooled_calibration(self) -> Scores | None:
        """The calibration specimens that have several photos, if there are enough of them."""
        if self.calibration is None or (usable := self._to_pool(self.calibration)) is None:
            return None
        return prepared(self.calibration, pool=True).take(usable)

    @cached_property
    def _pooled_held_out(self) -> Samples | None:
        if self._held_out is None or (usable := self._to_pool(self._held_out.scores)) is None:
            return None
        return self._held_out.pooled().take(usable)

    def _to_pool(self, calibration: Scores) -> Bools | None:
        if not self.is_pooled.any():
            return None
        usable = _has_several_photos(calibration)
        if usable.sum() >= MIN_PHOTOS_TO_FIT:
            usable &= Pooling().apply(calibration).labelled
        return usable if usable.sum() >= MIN_PHOTOS_TO_FIT else None

    @cached_property
    def best_names(self) -> list[str]:
        return [self.specimens.classes[column] for column in self.specimens.best]

    @cached_property
    def best_is_untested(self) -> Bools:
        """Whether the calibration has labels, but none of each specimen's best name."""
        if self.calibration is None or self.calibration.labels is None:
            return np.zeros(len(self.rows), bool)
        return ~np.isin(self.specimens.best, self.calibration.labels)

    @cached_property
    def other_kind_photos(self) -> Bools:
        """Those that are unlike every reference photo, or seem to show no plant."""
        no_plant = self._not_plants[0] > 0.5
        if (references := self.known_photos.references) is None:
            return no_plant
        return no_plant | references.unfamiliar(self.batch.features)

    @cached_property
    def _not_plants(self) -> tuple[Floats, Ints]:
        """Each photo's mass on the animals and fungi that are left out, and the best of those."""
        if self.plants is None or self.checklist is None:
            return np.zeros(len(self.photos)), np.full(len(self.photos), -1)
        allowed = {*self.plants.names, *self.checklist.names}
        return Regrouping.keeping(self.unrestricted.classes, allowed).left_out(self.unrestricted)

    def instead_of_a_plant(self, specimen: int) -> str:
        """The animal or fungus that a specimen seems to be, if any."""
        mass, best = (values[self.rows[specimen]] for values in self._not_plants)
        return self.unrestricted.classes[best[mass.argmax()]] if mass.max() > 0.5 else ""

    @cached_property
    def other_kind_share(self) -> Floats:
        return np.array([self.other_kind_photos[rows].mean() for rows in self.rows])

    @cached_property
    def photos_disagree(self) -> Bools:
        best = self.photos.best
        return np.array([len(set(best[rows].tolist())) > 1 for rows in self.rows])

    @cached_property
    def excluded(self) -> tuple[Floats, list[str]]:
        """For each specimen: the mass that the checklist took away, and the best name in it."""
        if self.checklist is None:
            return np.zeros(len(self.rows)), [""] * len(self.rows)
        whole = Pooling().apply(self.unrestricted)
        mass, best = self.checklist.left_out(whole)
        return mass, [whole.classes[column] if column >= 0 else "" for column in best]

    def digests(self, specimen: int) -> list[str]:
        keys = self.photos.draw_keys or ()
        return [keys[row] for row in self.rows[specimen]]

    def similar_pictures(self, specimen: int, column: int, count: int) -> list[bytes]:
        """The reference photos of one candidate that look most like this specimen."""
        label = self.checklist.targets.index(column) if self.checklist else column
        return self.known_photos.pictures_like(
            self.batch.features[self.rows[specimen]], label, count
        )

    def answer(
        self, rule: Rule, cost: float, wariness: float = USUAL_WARINESS, *, keep_top: bool = True
    ) -> Answers:
        """Fit on the model's own calibration photos or, without any, on these. Never on others."""
        calibration, specimens = self.calibration or self.photos, self._specimens.scores
        of_photos = self._sets(rule, calibration, self.photos)
        if self.calibration is None and len(specimens) >= MIN_PHOTOS_TO_FIT:
            calibration = specimens
        sets = self._sets(rule, calibration, specimens)
        if self.pooled_calibration is not None and rule.needs != "nothing":
            pooled = self._sets(rule, self.pooled_calibration, specimens)
            choices = zip(self.is_pooled, pooled, sets, strict=True)
            notes = dict.fromkeys([*sets.notes, *pooled.notes])
            mixed = (together if several else single for several, together, single in choices)
            sets = Sets.from_indices(self.specimens, mixed).annotated(notes=notes)
        if keep_top:
            sets, of_photos = sets.keep_top(), of_photos.keep_top()
        found = self._specimens.verdicts(cost, wariness, self.other_kind_share >= 0.5)
        if self.adapter:  # The batch may take a specimen's certainty away, but never adds to it.
            doubtful = self.adapter.renamed | Reject(cost=cost).fit().predict(self.specimens)
            found[doubtful & (found == Verdict.ONE)] = Verdict.AMBIGUOUS
        passed = self.strangers_passed(cost, wariness)
        single, several = (
            samples.track_record(cost, wariness, passed, pooled=pooled) if samples else None
            for samples, pooled in ((self._held_out, False), (self._pooled_held_out, True))
        )
        records = single, several or single
        return Answers(self, rule, cost, wariness, sets, of_photos, found, records)

    def _sets(self, rule: Rule, calibration: Scores, scores: Scores) -> Sets:
        if self.adapter:
            return self.adapter.sets(rule, calibration, scores)
        return replace(rule.fit(calibration), steps=scores.steps).predict(scores)

    def strangers_passed(self, cost: float, wariness: float) -> float | None:
        """The share of photos of missing species that would be called one likely species."""
        if (strangers := self.known_photos.strangers) is None:
            return None
        if self.checklist is not None:  # With fewer rivals, any of them might seem sure.
            return strangers.passed(wariness, 1, np.ones(self.unrestricted.n_classes, bool))
        return strangers.passed(wariness, cost, self._photos.well_learnt)


@dataclass(frozen=True, eq=False)
class Answers:
    identification: Identification
    rule: Rule
    cost: float
    wariness: float
    sets: Sets
    """A list for each specimen."""
    photo_sets: Sets
    verdicts: Ints
    _records: tuple[TrackRecord | None, TrackRecord | None]

    def track_record(self, specimen: int) -> TrackRecord | None:
        if self.identification.best_is_untested[specimen]:
            return None
        return self._records[int(self.identification.is_pooled[specimen])]

    def is_unfamiliar(self, specimen: int) -> bool:
        """Also if only some of its photos are of another kind."""
        partly = self.identification.other_kind_share[specimen] > 0
        return bool(partly or self.verdicts[specimen] == Verdict.UNFAMILIAR)

    @cached_property
    def groups(self) -> Ints:
        """A number from 1 that doubtful specimens share if they look alike, and otherwise 0."""
        identification, groups = self.identification, np.zeros(len(self.verdicts), np.intp)
        doubtful = np.flatnonzero(self.verdicts != Verdict.ONE).tolist()
        if doubtful and (discriminant := identification.known_photos.discriminant):
            doubtful.sort(key=identification.best_names.__getitem__)
            of_photos = identification.batch.features
            features = np.stack([of_photos[identification.rows[at]].mean(0) for at in doubtful])
            groups[doubtful] = look_alike_groups(discriminant, features)
        return groups

    @property
    def counts(self) -> list[Count]:
        """Of the specimens that are not unfamiliar."""
        return self.identification.counts(self.verdicts != Verdict.UNFAMILIAR)

    def familiarity_and_group(self, specimen: int) -> dict[str, float | None]:
        """As files and JSON give them. Empty for a model that has neither."""
        if (familiarity := self.identification.familiarity) is None:
            return {}
        return {
            "familiarity": round(float(familiarity[specimen]), 6),
            "group": int(self.groups[specimen]) or None,
        }

    def in_short(self, specimen: int) -> tuple[Ints, float] | None:
        """The narrowest answer of two taxa that the rejection cost accepts, and its mass.

        Under a taxonomic rule it is that rule's list. There is none without a taxonomy, or for an
        unfamiliar specimen, where a short answer would only sound sure.
        """
        if self.identification.taxonomy is None or self.verdicts[specimen] == Verdict.UNFAMILIAR:
            return None
        if self.rule.taxonomic:
            return self.sets[specimen], float(self.sets.mass[specimen])
        rule = HierarchicalError(
            _TAXA_IN_SHORT, min(self.cost, 0.99), taxonomy=self.identification.taxonomy
        )
        short = rule.fit().predict(self.identification.specimens.take([specimen]))
        return short[0], float(short.mass[0])

    def is_guaranteed(self, specimen: int) -> bool:
        identification = self.identification
        return (
            self.rule.family == "guarantee"
            and not identification.is_unlike_calibration
            and not self.is_unfamiliar(specimen)
            and not identification.best_is_untested[specimen]
            and (
                not identification.is_pooled[specimen]
                or identification.pooled_calibration is not None
            )
        )


def _has_several_photos(scores: Scores) -> Bools:
    return np.array([len(distinct_photos(scores, rows)) > 1 for rows in specimens_of(scores)])
