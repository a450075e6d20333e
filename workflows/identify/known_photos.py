"""What is known of a model from labelled photos: its calibration scores and reference photos."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from shortlist.core import InputError, Scores
from shortlist.core.heads.discriminant import Discriminant
from shortlist.core.heads.folds import linked
from shortlist.core.numerics.arrays import Bools, Floats
from shortlist.core.rejection.familiarity import Trials, closeness_of, familiarity
from shortlist.core.rejection.references import References
from shortlist.core.rejection.something_else import LackingSpecies
from shortlist.core.rejection.verdicts import ENOUGH_PHOTOS
from shortlist.data.dataset import Dataset
from shortlist.data.photos.copies import find_copies
from shortlist.data.store.model_folders import (
    ReferencePhotos,
    has_training_photos,
    read_training_photos,
)
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.fitting.rule_choice import MIN_PHOTOS_TO_FIT
from shortlist.workflows.identify.judging import Samples
from shortlist.workflows.photos.scoring import ScoredPhotos


@dataclass(frozen=True, eq=False)
class KnownPhotos:
    calibration: Scores | None = None
    sources: tuple[ReferencePhotos, ...] = ()
    trained_on: frozenset[str] = frozenset()
    """The digests of the training photos."""

    @property
    def approximate(self) -> bool:
        return self.calibration is not None and self.calibration.out_of_fold

    @cached_property
    def references(self) -> References | None:
        if not self.sources:
            return None
        groups = [
            g for source in self.sources for g in source.scores.groups or [""] * len(source.scores)
        ]
        digests = [
            key for source in self.sources for key in source.scores.draw_keys or source.scores.ids
        ]
        return References(
            np.concatenate([source.features for source in self.sources]),
            np.concatenate([source.labels for source in self.sources]),
            linked(groups, digests),
        )

    @cached_property
    def learnt_from(self) -> dict[str, int]:
        """How many different photos taught each name. Empty for a model not trained here."""
        return self.sources[0].counts if self.trained_on else {}

    def well_learnt(self, names: Sequence[str]) -> Bools:
        return np.array([self.learnt_from.get(name, np.inf) >= ENOUGH_PHOTOS for name in names])

    @property
    def _trials(self) -> Trials | None:
        return self.sources[0].trials if self.sources else None

    @cached_property
    def lacking(self) -> LackingSpecies | None:
        """None for a model that cannot tell a species that it lacks."""
        if self._trials is None or not (known := self._calibration_closeness):
            return None
        lacking = LackingSpecies(self._trials.strangers.familiarity, len(known))
        return lacking if lacking.can_be_told else None

    @cached_property
    def discriminant(self) -> Discriminant | None:
        """Fitted again, since that is quick and it would be as large as the features to store."""
        if self._trials is None:
            return None
        training = self.sources[0]
        return Discriminant(training.features, training.labels, self._trials.settings)

    def _closeness(self, features: Floats) -> Floats:
        if self.discriminant is None or self._trials is None:
            return np.full(len(features), np.nan)
        return closeness_of(self.discriminant.cosine_and_lead(features), self._trials.lead_weight)

    @cached_property
    def _calibration_closeness(self) -> dict[str, float]:
        """By digest, for the held-out photos of known species."""
        if self._trials is None:
            return {}
        source = self.sources[-1]
        closeness = source.trials.closeness if source.trials else self._closeness(source.features)
        rows = zip(source.scores.draw_keys or (), closeness, source.scores.labelled, strict=False)
        return {digest: float(value) for digest, value, labelled in rows if labelled}

    @property
    def gives_familiarity(self) -> bool:
        return bool(self._calibration_closeness)

    def samples_in(self, batch: ScoredPhotos, scores: Scores) -> Samples:
        """To a model without familiarity, every photo is wholly familiar."""
        if not self.gives_familiarity:
            return self._samples(scores, np.zeros(len(scores)))
        return self._samples(scores, self._closeness(batch.features))

    def calibration_samples(self, scores: Scores) -> Samples:
        digests = scores.draw_keys or scores.ids
        closeness = [self._calibration_closeness.get(digest, np.inf) for digest in digests]
        return self._samples(scores, np.array(closeness))

    def _samples(self, scores: Scores, closeness: Floats) -> Samples:
        ranks = familiarity(closeness, np.fromiter(self._calibration_closeness.values(), float))
        evidence = self.lacking.evidence(ranks) if self.lacking else np.ones(len(scores))
        return Samples.of_photos(scores, ranks, evidence)

    def pictures_like(self, features: Floats, label: int, count: int) -> list[bytes]:
        """The reference photos of one class that look most like these photos."""
        rows = self.references.most_similar(features, label, count) if self.references else []
        return [jpeg for row in rows if (jpeg := self.reference_picture(row))]

    def reference_picture(self, row: int) -> bytes | None:
        for source in self.sources:
            if row < len(source.scores):
                return source.pictures.get(row)
            row -= len(source.scores)
        return None


def known_photos_of(workspace: Workspace, model: str) -> KnownPhotos:
    """Photos chosen to calibrate a model come before its own out-of-fold scores."""
    sources, calibration, trained_on = [], None, frozenset[str]()
    if has_training_photos(Path(model)):
        training = read_training_photos(Path(model))
        sources.append(training)
        calibration = training.scores if training.scores.labels is not None else None
        trained_on = frozenset(training.scores.draw_keys or ())
    if dataset_id := workspace.calibration_of(model):
        dataset = workspace.open_dataset(dataset_id)
        calibration = dataset.scores
        if (chosen := workspace.references_in(dataset)) is not None:
            sources.append(chosen)
    return KnownPhotos(calibration, tuple(sources), trained_on)


def calibrate_with(workspace: Workspace, dataset: Dataset) -> None:
    if dataset.model is None or len(dataset.scores) < MIN_PHOTOS_TO_FIT:
        raise InputError(f"That takes {MIN_PHOTOS_TO_FIT} photos or more. Score more of them.")
    known_photos = known_photos_of(workspace, dataset.model)
    trained_on = known_photos.trained_on
    if trained_on and dataset.scores.labelled.sum() < MIN_PHOTOS_TO_FIT:
        raise InputError(
            f"Fewer than {MIN_PHOTOS_TO_FIT} of them have a label, so they would replace the "
            "model’s own calibration with a worse one. Put them in a folder for each species."
        )
    if trained_on and (known := _n_seen_before(dataset, known_photos.sources[0])):
        raise InputError(
            f"The model was trained on {known:,} of these photos, or on copies of them, so they "
            "would make it look better than it is. Use photos that it has not seen."
        )
    workspace.set_calibration(dataset.model, dataset.id)


def _n_seen_before(dataset: Dataset, training: ReferencePhotos) -> int:
    both = training, dataset
    digests = [key for each in both for key in each.scores.draw_keys or each.scores.ids]
    jpegs = (each.pictures.get(row) for each in both for row in range(len(each.scores)))
    pictures = {row: jpeg for row, jpeg in enumerate(jpegs) if jpeg}
    groups, first = find_copies(digests, digests, pictures, None), len(training.scores)
    return sum(row >= first for each in groups if min(each.rows) < first for row in each.rows)
