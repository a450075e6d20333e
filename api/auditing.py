"""Auditing a dataset."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import reduce
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from shortlist.api.photos import Place, TrainedModel, trained_model
from shortlist.core import InputError
from shortlist.core.numerics.intervals import Interval
from shortlist.core.parameters import PARAMETERS
from shortlist.core.scores.scores import ScoresLike
from shortlist.data.scores.review_files import decisions_in, read_reviews
from shortlist.data.source import Source
from shortlist.data.store.atomic import write_as
from shortlist.data.store.workspace import Workspace
from shortlist.data.tables.table import Table
from shortlist.workflows.audit import conclusions, corrections, documents, findings
from shortlist.workflows.audit.audit import class_order
from shortlist.workflows.audit.dossier import Dossier
from shortlist.workflows.audit.report import WRITERS
from shortlist.workflows.audit.sources import Inputs

Reviews = Place | Mapping[Any, Any] | pd.DataFrame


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

    def __init__(self, dossier: Dossier, notes: list[str], inputs: Inputs) -> None:
        audit, figures = dossier.audit, documents.review_figures(dossier)
        self._dossier, self._notes, self._inputs = dossier, notes, inputs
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

    def __str__(self) -> str:
        """As the command prints it."""
        return "\n".join(conclusions.in_full(self._dossier))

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
        return AuditReport(dossier, self._notes, self._inputs)

    def save_to_review(self, path: Place) -> None:
        """Write `next_to_review` as a new `.csv`, for a person to fill in."""
        documents.check_new_sheet(Path(path))
        write_as(Path(path), {".csv": documents.review_sheet_csv}, self._dossier)

    def save_labels(self, path: Place, *, drop_likely_wrong: bool = False) -> None:
        """Write every sample's corrected label as `.csv`, leaving out the likely wrong if asked."""
        write_as(Path(path), {".csv": corrections.labels_csv}, self._corrected(drop_likely_wrong))

    def save_images(self, folder: Place, *, drop_likely_wrong: bool = False) -> str:
        """Copy the images into a new folder, by their corrected labels, and say how many."""
        inputs, corrected = self._inputs, self._corrected(drop_likely_wrong)
        corrections.check_new_folder(Path(folder), inputs.originals)
        originals = corrections.originals_at(inputs.originals)
        return corrections.write_images(corrected, originals, Path(folder), inputs.progress)

    def retrain(self, out: Place, *, drop_likely_wrong: bool = False) -> TrainedModel:
        """Train a model on the images with their corrected labels, as `train` does."""
        corrected = self._corrected(drop_likely_wrong)
        return trained_model(corrections.retrain(corrected, self._inputs, Path(out)), out)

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
    return dossier.with_table(added)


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
    given = Inputs(data, labels, images, votes, against, backbone, device)
    return report_on(given, false_alarms, order, [] if reviews is None else [reviews])


def report_on(
    inputs: Inputs, false_alarms: float, order: Sequence[str] | None, reviews: Sequence[Reviews]
) -> AuditReport:
    """An empty `order` is the one that the classes' names or columns give."""
    false_alarms = PARAMETERS["false_alarms"].checked(false_alarms)
    audited, votes, other, notes = inputs.opened(workspace := Workspace.default())
    columns = None if order is None else class_order(audited.scores.classes, order)
    dossier = Dossier(audited, false_alarms, columns, votes, other).as_reviewed_in(workspace)
    return AuditReport(reduce(_with_reviews, reviews, dossier), notes, inputs)
