"""Auditing a dataset."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import pandas as pd

from shortlist.api.photos import Place
from shortlist.core import InputError
from shortlist.core.parameters import PARAMETERS
from shortlist.core.scores.scores import ScoresLike, as_scores
from shortlist.data import read_scores
from shortlist.data.dataset import Dataset
from shortlist.data.store.atomic import write_as
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.audit import documents, findings
from shortlist.workflows.audit.agreement import TwoModels, Votes
from shortlist.workflows.audit.audit import Audit, class_order
from shortlist.workflows.audit.report import WRITERS
from shortlist.workflows.audit.sources import dataset_at, with_pictures


class AuditReport:
    """What `audit` found.

    Attributes:
        summary: The findings, in sentences.
        actions: What to do about them, most useful first.
        suspects: The ids of the samples whose labels look wrong, worst first.
        notes: What was skipped or left out on the way.

    Examples:
        >>> report = shortlist.audit("digits")
        >>> report.to_dict()["n"], len(report.to_frame())
        (1717, 1717)
    """

    def __init__(self, dossier: documents.Dossier, notes: list[str]) -> None:
        audit, settings = dossier.audit, (dossier.false_alarms, dossier.order)
        self._dossier = dossier
        self.summary = [findings.TRAINED_ON] * audit.looks_trained_on
        self.summary += findings.summary(audit, *settings)
        self.actions = findings.actions(audit, *settings)
        self.suspects = [audit.scores.ids[row] for row in audit.suspects(dossier.false_alarms)]
        self.notes = [*notes, *findings.left_out(audit)]

    def __repr__(self) -> str:
        n = len(self._dossier.audit.scores)
        return f"<AuditReport: {n:,} samples, {len(self.suspects):,} with a suspect label>"

    def to_dict(self) -> dict[str, Any]:
        """Every figure, under the keys that `shortlist audit --json` prints."""
        return documents.as_json(self._dossier)

    def to_frame(self) -> pd.DataFrame:
        """A pandas table of every sample, the least probable label first."""
        table = pd.DataFrame(documents.sample_rows(self._dossier))
        numbers = ["rank", "label_probability", "copy_group"]
        table[numbers] = table[numbers].apply(pd.to_numeric)
        return table.assign(suspect=table["suspect"] == "true")

    def save(self, path: Place) -> None:
        """Write the report as `.html`, its figures as `.json`, or every sample as `.csv`."""
        write_as(Path(path), WRITERS, self._dossier)


def audit(
    data: ScoresLike | Place,
    *,
    labels: Place | None = None,
    images: Place | None = None,
    false_alarms: float = 0.2,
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
    dataset, on_pictures = with_pictures(dataset, None if images is None else Path(images))
    audited = Audit(dataset)
    dossier = documents.Dossier(
        audited,
        PARAMETERS["false_alarms"].checked(false_alarms),
        None if order is None else class_order(dataset.scores.classes, order),
        None if votes is None else Votes(audited, opened(votes, "The votes")[0]),
        None if against is None else TwoModels(audited, opened(against, "The other model")[0]),
        workspace.review_of(dataset.id).decisions() if dataset.id else {},
    )
    return AuditReport(
        dossier, [*dataset.scores.notices, *notes, *on_pictures, *dossier.pairing_notices]
    )
