"""A batch of photos as specimens, each with its probabilities.

Every answer about a photo starts here, whoever asks. The photos go through the
same steps as the model's calibration photos, so that a rule is fitted on what it is used on.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from itertools import compress

import numpy as np

from shortlist.core import (
    InputError,
    Pooling,
    Regrouping,
    Scores,
    Shift,
    Taxonomy,
    check_shift,
)
from shortlist.core.field.adaptation import Adapter, why_not_adapt
from shortlist.core.numerics.arrays import Bools, Floats, Ints
from shortlist.core.rejection.something_else import (
    Allowance,
    chance_of,
    mixed_calibration,
    priors_among,
    share_lacking,
)
from shortlist.core.rejection.verdicts import LIKELY_SOMETHING_ELSE
from shortlist.core.steps.pooling import distinct_photos, specimens_of
from shortlist.workflows.fitting.checklists import calibration_under
from shortlist.workflows.fitting.preparation import prepared
from shortlist.workflows.fitting.rule_choice import MIN_PHOTOS_TO_FIT
from shortlist.workflows.identify.judging import Samples, means_over
from shortlist.workflows.identify.kingdoms import plants_among
from shortlist.workflows.identify.known_photos import KnownPhotos
from shortlist.workflows.photos.scoring import ScoredPhotos, unlabelled

_LEAST_FOR_ANOTHER_KIND = 0.75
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
        self.unrestricted = unlabelled(
            batch.required_scores(), specimens if any(specimens) else None
        )
        photos = checklist.apply(self.unrestricted) if checklist else self.unrestricted
        calibration = calibration_under(checklist, known_photos.calibration)
        if calibration is not None and scaling:
            try:
                calibration = prepared(calibration, scaling=scaling, apart=apart)
                photos = photos.through(calibration.steps)
            except InputError as error:
                self.scaling_error = error
        self.calibration = calibration
        self.each_photo = known_photos.samples_in(batch, photos)
        self.each_specimen = self.each_photo.pooled() if any(specimens) else self.each_photo
        self.taxonomy = taxonomy.over(photos.classes) if taxonomy else None
        self.rows = specimens_of(photos)
        """Each specimen's photos."""
        self.is_pooled = _has_several_photos(photos)
        self.adapter: Adapter | None = None
        if adapt and calibration is not None and not self.why_not_adapt:
            self.adapter = Adapter(calibration, self.each_specimen.scores, self._familiar)

    # Something else

    @property
    def can_tell_missing(self) -> bool:
        return self.known_photos.lacking is not None

    @property
    def n_outcomes(self) -> int:
        return self.each_photo.scores.n_classes + self.can_tell_missing

    @cached_property
    def _is_new(self) -> Bools:
        """The specimens that the model was not trained on. The others say nothing of the share."""
        trained_on = self.known_photos.trained_on
        is_new = np.array([trained_on.isdisjoint(self.digests(at)) for at in range(len(self.rows))])
        return np.asarray(is_new | ~is_new.any())

    @cached_property
    def _priors(self) -> Floats:
        priors, new = np.zeros(len(self.rows)), self._is_new
        if self.can_tell_missing and (discriminant := self.known_photos.discriminant):
            features, evidence = self.features[new], self.each_specimen.evidence[new]
            priors[new] = priors_among(evidence, features, discriminant)
        return priors

    def _chances(self, priors: Floats, evidence: Floats, is_other_kind: Bools) -> Floats:
        """A ratio of likelihoods among plants means little for a photo unlike all of them."""
        least = _LEAST_FOR_ANOTHER_KIND * (is_other_kind & self.can_tell_missing)
        return np.asarray(np.maximum(chance_of(priors, evidence), least))

    @cached_property
    def something_else(self) -> Floats:
        """Each specimen's chance of a species that the model lacks. Zero if it cannot tell."""
        return self._chances(self._priors, self.each_specimen.evidence, self.is_other_kind)

    @cached_property
    def something_else_by_photo(self) -> Floats:
        priors = np.empty(len(self.each_photo.scores))
        for rows, prior in zip(self.rows, self._priors, strict=True):
            priors[rows] = prior
        return self._chances(priors, self.each_photo.evidence, self.other_kind_photos)

    @cached_property
    def missing_share(self) -> float | None:
        return float(self.something_else.mean()) if self.can_tell_missing else None

    def _like_this_batch(self, calibration: Samples) -> Scores:
        """Scores to fit a rule on, with lacking species in the share that the batch has."""
        if (lacking := self.known_photos.lacking) is None:
            return calibration.scores
        share = share_lacking(self.each_specimen.evidence[self._is_new])
        return mixed_calibration(calibration.scores, calibration.evidence, lacking, share)

    # Probabilities

    @cached_property
    def features(self) -> Floats:
        return means_over(self.rows, self.batch.features)

    @cached_property
    def photos(self) -> Scores:
        return self._names_alone(self.each_photo.scores, self.something_else_by_photo)

    @cached_property
    def specimens(self) -> Scores:
        """The names' probabilities. What a row lacks of 1 is its chance of something else."""
        return self._names_alone(self.each_specimen.scores, self.something_else)

    def _names_alone(self, scores: Scores, chances: Floats) -> Scores:
        scores = self.adapter.reweighted(scores) if self.adapter else scores
        return Allowance(chances).names_alone(scores) if self.can_tell_missing else scores

    @cached_property
    def shift(self) -> Shift | None:
        """None without calibration photos, and for too few specimens to make a mix."""
        if (calibration := self.calibration) is None or self._familiar.sum() < _LEAST_FOR_A_MIX:
            return None
        if calibration.labels is not None:
            calibration = calibration.labelled_part
        rows = np.concatenate([*compress(self.rows, self._familiar)])
        return check_shift(calibration, self.each_photo.scores.take(np.sort(rows)))

    @property
    def is_unlike_calibration(self) -> bool:
        """Whether the batch is shifted, and nothing has been done about it."""
        return bool(self.shift and self.shift.shifted and not self.adapter)

    @cached_property
    def why_not_adapt(self) -> str | None:
        if self.calibration is None or self.calibration.labels is None:
            return "Adapting needs a model calibrated with labelled photos."
        return why_not_adapt(self.calibration, self.each_specimen.scores, self._familiar)

    @cached_property
    def _familiar(self) -> Bools:
        """A species that the model lacks must not swell a known one, or be drawn to it."""
        return (self.something_else < LIKELY_SOMETHING_ELSE) & ~self.is_other_kind

    def named_alone(self, specimen: int) -> str:
        """The best name that the specimen has without adapting."""
        return self.specimens.classes[int(self.each_specimen.scores.best[specimen])]

    @property
    def familiarity(self) -> Floats | None:
        """Each specimen's, from 0 to 1. It is low for a species that the model lacks."""
        return self.each_specimen.familiarity if self.known_photos.gives_familiarity else None

    # What rules are fitted on

    @cached_property
    def _calibration_photos(self) -> Samples | None:
        return self.known_photos.calibration_samples(self.calibration) if self.calibration else None

    @cached_property
    def pooled_calibration(self) -> Samples | None:
        """The calibration specimens that have several photos, if there are enough of them."""
        if self._calibration_photos is None or not self.is_pooled.any():
            return None
        pooled, scores = self._calibration_photos.pooled(), self._calibration_photos.scores
        # A group that goes by a file's name is one picture's copies, and no specimen.
        usable = _has_several_photos(scores) & pooled.scores.labelled
        usable &= ~np.isin(pooled.scores.ids, scores.ids if scores.has_ids else [])
        return pooled.take(usable) if usable.sum() >= MIN_PHOTOS_TO_FIT else None

    @cached_property
    def to_fit_on(self) -> tuple[Scores | None, Scores | None]:
        """The scores to fit a rule on, for single photos and for pooled specimens."""
        single, pooled = self._calibration_photos, self.pooled_calibration
        return (
            self._like_this_batch(single) if single else None,
            self._like_this_batch(pooled) if pooled else None,
        )

    # Each specimen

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
            return np.zeros(len(self.unrestricted)), np.full(len(self.unrestricted), -1)
        allowed = {*self.plants.names, *self.checklist.names}
        return Regrouping.keeping(self.unrestricted.classes, allowed).left_out(self.unrestricted)

    def instead_of_a_plant(self, specimen: int) -> str:
        """The animal or fungus that a specimen seems to be, if any."""
        mass, best = (values[self.rows[specimen]] for values in self._not_plants)
        return self.unrestricted.classes[best[mass.argmax()]] if mass.max() > 0.5 else ""

    @cached_property
    def other_kind_share(self) -> Floats:
        return means_over(self.rows, self.other_kind_photos)

    @property
    def is_other_kind(self) -> Bools:
        return self.other_kind_share >= 0.5

    @cached_property
    def photos_disagree(self) -> Bools:
        best = self.each_photo.scores.best
        return np.array([len(set(best[rows].tolist())) > 1 for rows in self.rows])

    @cached_property
    def excluded(self) -> tuple[Floats, list[str]]:
        """For each specimen: the mass that the checklist took away, and the best name in it."""
        if self.checklist is None:
            return np.zeros(len(self.rows)), [""] * len(self.rows)
        whole = Pooling().apply(self.unrestricted)
        mass, best = self.checklist.left_out(whole)
        return mass, [whole.classes[column] if column >= 0 else "" for column in best]

    @cached_property
    def is_off_the_checklist(self) -> Bools:
        return self.excluded[0] > 0.5

    def digests(self, specimen: int) -> list[str]:
        keys = self.unrestricted.draw_keys or ()
        return [keys[row] for row in self.rows[specimen]]

    def similar_pictures(self, specimen: int, column: int, count: int) -> list[bytes]:
        """The reference photos of one candidate that look most like this specimen."""
        label = self.checklist.targets.index(column) if self.checklist else column
        return self.known_photos.pictures_like(
            self.batch.features[self.rows[specimen]], label, count
        )


def _has_several_photos(scores: Scores) -> Bools:
    return np.array([len(distinct_photos(scores, rows)) > 1 for rows in specimens_of(scores)])
