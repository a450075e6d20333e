"""What there is to audit at a path: a model, labelled photos, a stored dataset or a score file."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from os import PathLike, fspath
from pathlib import Path

from shortlist.core import InputError, Scores
from shortlist.core.names.class_names import some_of
from shortlist.core.scores.scores import ScoresLike, as_scores
from shortlist.data import read_scores
from shortlist.data.dataset import Dataset
from shortlist.data.photos.finding import find_files, find_photos
from shortlist.data.photos.pictures import damage_to
from shortlist.data.scores.replies import holds_replies
from shortlist.data.scores.shards import is_sharded
from shortlist.data.source import Source
from shortlist.data.store.model_folders import is_own_model, read_training_photos
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.audit.agreement import TwoModels, Votes
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.catalogue.datasets import names_dataset, open_dataset
from shortlist.workflows.photos.picture_matching import pictures_for
from shortlist.workflows.runtime.progress import SILENT, Progress
from shortlist.workflows.training import training_jobs
from shortlist.workflows.training.train import Material

_Place = str | PathLike[str]
_Reader = Callable[[str, Path | None], Scores]


def _read(path: str, labels: Path | None) -> Scores:
    return read_scores(path, labels=labels)


@dataclass(frozen=True, eq=False)
class Inputs:
    """The files of an audit, as the command or the library was given them."""

    data: ScoresLike | _Place
    labels: _Place | None = None
    images: _Place | None = None
    votes: ScoresLike | _Place | None = None
    against: ScoresLike | _Place | None = None
    backbone: _Place | None = None
    device: str = "auto"
    read: _Reader = _read
    """For a model's score file and any labels. Votes are never read as logits."""
    prepare: Callable[[Dataset], Dataset] | None = None
    progress: Progress = SILENT

    @property
    def network(self) -> str | None:
        return None if self.backbone is None else fspath(self.backbone)

    @cached_property
    def originals(self) -> Path | None:
        if self.images is not None:
            return Path(self.images)
        return _photos_at(Path(self.data)) if isinstance(self.data, str | PathLike) else None

    def dataset(self, workspace: Workspace) -> tuple[Dataset, list[str]]:
        """The dataset with its pictures, and what the user should be told of it."""
        labels = None if self.labels is None else Path(self.labels)
        dataset, notes = self._dataset(workspace, self.data, "Scores", self.read, labels)
        notes = [*dataset.scores.notices, *notes]
        if self.images is None:
            notes += filter(None, [damage_to(dataset.pictures)])
        else:
            photos = find_photos(Path(self.images))
            pictures = pictures_for(dataset.scores.ids, photos, self.progress).pictures
            notes.append(f"{len(pictures):,} of {len(dataset.scores):,} samples have a picture.")
            dataset = replace(dataset, pictures=pictures)
        return self.prepare(dataset) if self.prepare else dataset, notes

    def opened(
        self, workspace: Workspace
    ) -> tuple[Audit, Votes | None, TwoModels | None, list[str]]:
        """The last is what the user should be told of them."""
        dataset, notes = self.dataset(workspace)
        audit, votes, other = Audit(dataset), None, None
        if self.votes is not None:
            votes = Votes(audit, self._dataset(workspace, self.votes, "The votes", _read)[0])
        if self.against is not None:
            second = self._dataset(workspace, self.against, "The other model", self.read)[0]
            other = TwoModels(audit, second)
        for paired in filter(
            None, [votes.people if votes else None, other.second if other else None]
        ):
            notes += [f"{paired.dataset.name}: {notice}" for notice in paired.scores.notices]
        return audit, votes, other, notes

    def _dataset(
        self,
        workspace: Workspace,
        given: ScoresLike | _Place,
        name: str,
        read: _Reader,
        labels: Path | None = None,
    ) -> tuple[Dataset, list[str]]:
        if not isinstance(given, str | PathLike):
            if labels is not None:
                raise InputError("A labels file goes with a path. Give Scores their own labels.")
            return Dataset("", name, "Given from Python.", as_scores(given)), []
        source, path = fspath(given), Path(given)
        if is_own_model(path):
            return _training_photos_of(path), []
        if _photos_at(path):
            return self._scored(workspace, path, labels)
        if names_dataset(workspace, source) and labels is None:
            return open_dataset(workspace, source), []
        return Dataset("", path.stem, f"Read from {path.name}.", read(source, labels)), []

    def _scored(
        self, workspace: Workspace, path: Path, labels: Path | None
    ) -> tuple[Dataset, list[str]]:
        added = training_jobs.add_labelled_photos(
            workspace,
            path.resolve().name.removesuffix(".zip"),
            Material(find_photos(path), Source.if_any(labels)),
            self.progress,
            backbone=self.network,
            device=self.device,
        )
        problems = [
            f"{what}: {some_of(items, 3)}" for what, items in added.problems.items() if items
        ]
        return workspace.open_dataset(str(added.dataset_id)), [added.summary, *problems]


def _training_photos_of(model: Path) -> Dataset:
    photos = read_training_photos(model)
    return Dataset(
        "",
        model.name,
        "A model’s training photos.",
        photos.scores,
        photos.pictures,
        all_labels=photos.labels,
        features=lambda: photos.features,
    )


def _photos_at(path: Path) -> Path | None:
    """The path, unless it holds a model or scores."""
    if not (path.is_dir() or path.suffix.lower() == ".zip") or is_own_model(path):
        return None
    return None if is_sharded(path) or holds_replies(find_files(path)) else path
