"""Auditing a dataset."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import pandas as pd

from shortlist.api.photos import Place, TrainedModel, trained_model
from shortlist.core import InputError
from shortlist.core.numerics.intervals import Interval
from shortlist.core.parameters import PARAMETERS
from shortlist.core.scores.scores import ScoresLike, as_scores
from shortlist.data import read_scores
from shortlist.data.dataset import Dataset
from shortlist.data.scores.review_files import decisions_in, read_reviews
from shortlist.data.source import Source
from shortlist.data.store.atomic import write_as
from shortlist.data.store.workspace import Workspace
from shortlist.data.tables.table import Table
from shortlist.workflows.audit import conclusions, corrections, documents, findings
from shortlist.workflows.audit.agreement import TwoModels, Votes
from shortlist.workflows.audit.audit import Audit, class_order
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.audit.report import WRITERS
from shortlist.workflows.audit.sources import dataset_at, photos_at, with_pictures

Reviews = Place | Mapping[Any, Any] | pd.DataFrame


@dataclass(frozen=True)
class _Photos:
    """Where the audited photos are, and how they were looked at."""

    path: Path | None
    backbone: str | None
    device: str


class AuditReport:
    """What `audit` found.

    Attributes:
        summary: The findings, in sentences.
        actions: What to do about them, most useful first.
        suspects: The ids of the samples whose labels look wrong, worst first.
        disputed: The ids of all the samples whose label is not the best name, worst first.
        to_review: The spot check's first 100 ids, which are the same on every run.
        next_to_review: What is left of the spot check or, after it, the top of the queue.
        likely_wrong: The ids found wrong, and those that the reviews suggest are. None before any.
        wrong_rate: The estimated share of wrong labels. None before the spot check.
        wrong_rate_interval: Its 95% interval.
        notes: What was skipped or left out on the way.

    Examples:
        >>> report = shortlist.audit("digits")
        >>> report.to_dict()["n"], len(report.to_frame())
        (1717, 1717)
    """

    def __init__(self, dossier: Dossier, notes: list[str], photos: _Photos) -> None:
        audit, figures = dossier.audit, documents.review_figures(dossier)
        self._dossier, self._notes = dossier, notes
        self._photos = photos
        self.summary = [findings.TRAINED_ON] * audit.looks_trained_on
        self.summary += conclusions.summary(dossier)
        self.actions = conclusions.actions(dossier)
        self.suspects = [audit.scores.ids[row] for row in dossier.suspects]
        self.disputed = [audit.scores.ids[row] for row in audit.disputed]
        self.to_review: list[str] = figures["to_review"]
        self.next_to_review: list[str] = figures["next_to_review"]
        self.likely_wrong: list[str] | None = figures["likely_wrong"]
        self.wrong_rate: float | None = figures["wrong_rate"]
        self.wrong_rate_interval: Interval | None = figures["wrong_rate_interval"]
        self.notes = [*notes, *findings.left_out(audit)]

    def __repr__(self) -> str:
        n = len(self._dossier.audit.scores)
        return f"<AuditReport: {n:,} samples, {len(self.suspects):,} with a suspect label>"

    def to_dict(self) -> dict[str, Any]:
        """Every figure, under the keys that `shortlist audit --json` prints."""
        return documents.as_json(self._dossier)

    def to_frame(self) -> pd.DataFrame:
        """A pandas table of every sample, the most doubtful label first."""
        table = pd.DataFrame(documents.sample_rows(self._dossier))
        numbers = ["rank", "label_probability", "copy_group", "wrong_chance"]
        table[numbers] = table[numbers].apply(pd.to_numeric)
        flags = ["suspect", "disputed", "likely_wrong", "stray"]
        table[flags] = table[flags] == "true"
        return table

    def save(self, path: Place) -> None:
        """Write the report as `.html`, its figures as `.json`, or every sample as `.csv`."""
        write_as(Path(path), WRITERS, self._dossier)

    def reviewed(self, reviews: Reviews) -> AuditReport:
        """A new report with these reviews added, in any form that `audit` takes."""
        dossier = _with_reviews(self._dossier, reviews)
        return AuditReport(dossier, self._notes, self._photos)

    def save_to_review(self, path: Place) -> None:
        """Write `next_to_review` as a new `.csv`, for a person to fill in."""
        documents.check_new_sheet(Path(path))
        write_as(Path(path), {".csv": documents.review_sheet_csv}, self._dossier)

    def save_labels(self, path: Place, *, drop_likely_wrong: bool = False) -> None:
        """Write every sample's corrected label as `.csv`, leaving out the likely wrong if asked."""
        write_as(Path(path), {".csv": corrections.labels_csv}, self._corrected(drop_likely_wrong))

    def save_images(self, folder: Place, *, drop_likely_wrong: bool = False) -> None:
        """Copy the images into a new folder, with a folder for each corrected label."""
        corrections.check_new_folder(Path(folder), self._photos.path)
        originals = corrections.originals_at(self._photos.path)
        corrections.write_images(self._corrected(drop_likely_wrong), originals, Path(folder))

    def retrain(self, out: Place, *, drop_likely_wrong: bool = False) -> TrainedModel:
        """Train a model on the images with their corrected labels, as `train` does."""
        photos, corrected = self._photos, self._corrected(drop_likely_wrong)
        training = corrections.retrain(
            corrected, photos.path, Path(out), backbone=photos.backbone, device=photos.device
        )
        return trained_model(training, out)

    def _corrected(self, drop_likely_wrong: bool) -> Dossier:
        return (
            corrections.without_likely_wrong(self._dossier) if drop_likely_wrong else self._dossier
        )


def _with_reviews(dossier: Dossier, reviews: Reviews) -> Dossier:
    dataset = dossier.audit.dataset
    if isinstance(reviews, str | PathLike):
        added = read_reviews(Source.at(reviews), dataset)
    elif isinstance(reviews, pd.DataFrame):
        added = decisions_in(Table([*map(str, reviews.columns)], reviews), dataset)
    elif isinstance(reviews, Mapping):
        added = decisions_in(Table.of({"id": [*reviews], "label": [*reviews.values()]}), dataset)
    else:
        raise InputError("Give the reviews as a file, a pandas table, or a dict of id and label.")
    return replace(dossier, decisions={**dossier.decisions, **added})


def audit(
    data: ScoresLike | Place,
    *,
    labels: Place | None = None,
    images: Place | None = None,
    false_alarms: float = 0.2,
    reviews: Reviews | None = None,
    votes: ScoresLike | Place | None = None,
    against: ScoresLike | Place | None = None,
    order: Sequence[str] | None = None,
    backbone: Place | None = None,
    device: str = "auto",
) -> AuditReport:
    """Say how ambiguous a dataset is, which classes to merge, and which labels to check.

    Args:
        data: Scores from a model that was not trained on these samples, a file of such scores, a
            stored dataset's id, or a folder or zip of labelled photos, which are scored first.
        labels: A file of labels, where `data` is a path.
        images: A folder or zip of the samples' pictures, to show them and to find copies.
        false_alarms: The share of the suspects that may turn out to be right after all.
        reviews: The right labels of the samples that someone has checked, as a dict by id, or as a
            file or pandas table with the columns `id` and `label`.
        votes: People's votes for the same samples, as scores or a file.
        against: A second model's scores for the same samples, as scores or a file.
        order: Every class name in order, if only neighbours may be merged, as growth stages may.
        backbone: For photos, the pretrained network that looks at them.
        device: For photos, "cpu", "cuda" or "mps". By default, the fastest that there is.

    Returns:
        The findings, which can be made into a table or saved as a report.

    Examples:
        >>> scores = Scores([[1, 0]] * 50 + [[0, 1]] * 50, labels=[0] * 50 + [1] * 49 + [0])
        >>> shortlist.audit(scores).suspects
        ['99']
    """
    workspace, table = Workspace.default(), None if labels is None else Path(labels)
    network = None if backbone is None else fspath(backbone)

    def opened(
        given: ScoresLike | Place, name: str, table: Path | None = None
    ) -> tuple[Dataset, list[str]]:
        if not isinstance(given, str | PathLike):
            if table is not None:
                raise InputError("A labels file goes with a path. Give Scores their own labels.")
            return Dataset("", name, "Given from Python.", as_scores(given)), []
        path = fspath(given)
        read = partial(read_scores, path, labels=table)
        return dataset_at(workspace, path, read, labels=table, backbone=network, device=device)

    dataset, notes = opened(data, "Scores", table)
    originals = None if images is None else Path(images)
    dataset, on_pictures = with_pictures(dataset, originals)
    if originals is None and isinstance(data, str | PathLike):
        originals = photos_at(fspath(data))
    audited = Audit(dataset)
    dossier = Dossier(
        audited,
        PARAMETERS["false_alarms"].checked(false_alarms),
        None if order is None else class_order(dataset.scores.classes, order),
        None if votes is None else Votes(audited, opened(votes, "The votes")[0]),
        None if against is None else TwoModels(audited, opened(against, "The other model")[0]),
        workspace.review_of(dataset.id).decisions() if dataset.id else {},
    )
    return AuditReport(
        dossier if reviews is None else _with_reviews(dossier, reviews),
        [*dataset.scores.notices, *notes, *on_pictures, *dossier.pairing_notices],
        _Photos(originals, network, device),
    )
