"""What all visitors share in this process: the one place that uses Streamlit's cache."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import streamlit as st

from shortlist.core import FittedRule, InputError, Taxonomy, learn_taxonomy
from shortlist.core.studies.holdout import Holdout, Outcome
from shortlist.data import limits
from shortlist.data.dataset import Dataset
from shortlist.data.records.migration import open_records
from shortlist.data.records.store import RecordStore
from shortlist.data.store import model_folders
from shortlist.data.store.workspace import Workspace
from shortlist.ui.state import classroom, view
from shortlist.workflows.audit.agreement import TwoModels, Votes
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.catalogue import datasets
from shortlist.workflows.identify.known_photos import KnownPhotos, known_photos_of
from shortlist.workflows.runtime.jobs import Jobs
from shortlist.workflows.studies.models import MOST_MODELS, ModelComparison, members_of
from shortlist.workflows.studies.new_batch import NewBatch, was_fitted_on

_Pair = TypeVar("_Pair", Votes, TwoModels)

_DATASETS_KEPT = 8
# An id is built in or ends in the digest of its scores, so it stands for the content.
_per_dataset = st.cache_resource(
    max_entries=_DATASETS_KEPT,
    show_spinner="Working it out",
    hash_funcs={Dataset: lambda data: data.id, FittedRule: FittedRule.to_json, Audit: id},
)


def workspace() -> Workspace:
    """The user's own or, in a classroom, the visitor's temporary one."""
    if not classroom.in_classroom():
        return Workspace.default()
    return Workspace(classroom.visitor().folder, host=Workspace.default())


def records() -> RecordStore:
    return open_records(workspace())


def score_limits() -> limits.ScoreLimits:
    return limits.CLASSROOM if classroom.in_classroom() else limits.PERSONAL


JOBS = Jobs()
STUDIES = Jobs()  # Apart, so that a page never waits for a model to be trained.


def open_dataset(dataset_id: str) -> Dataset:
    here = workspace()
    if dataset_id in datasets.BUILT_IN:
        return _open(dataset_id, here, None)
    # Asking for the folder checks that this visitor may see it. The name can change; scores cannot.
    dataset = _open(dataset_id, here, here.folder("dataset", dataset_id))
    return replace(dataset, name=here.name_of("dataset", dataset_id))


@st.cache_resource(max_entries=_DATASETS_KEPT, show_spinner="Opening the dataset")
def _open(dataset_id: str, _workspace: Workspace, folder: Path | None) -> Dataset:
    return datasets.open_dataset(_workspace, dataset_id)


def current_dataset() -> Dataset:
    dataset_id = view.get("dataset")
    if dataset_id not in datasets.dataset_names(workspace()):
        raise InputError(
            f"This link is for the dataset “{dataset_id}”, which is not on this computer. Load "
            "its score file on the Data and models page, or choose another dataset in the sidebar."
        )
    return open_dataset(dataset_id)


@_per_dataset
def holdout_of(dataset: Dataset, scaling: str | None) -> Holdout:
    return Holdout(dataset.scores, scaling)


@_per_dataset
def saved_rule_outcome(dataset: Dataset, fitted: FittedRule, keep_top: bool) -> Outcome:
    """Cached because a saved rule's scaling is a pass over the whole matrix."""
    return holdout_of(dataset, None).apply_saved(fitted, keep_top=keep_top)


@_per_dataset
def holdout_under(dataset: Dataset, saved: FittedRule) -> Holdout:
    """The dataset's split, under the saved rule's own scaling and checklist."""
    return Holdout(saved_rule_outcome(dataset, saved, True).sets.scores)


@_per_dataset
def new_batch(
    dataset: Dataset,
    scaling: str | None,
    batch: str | Dataset,
    saved: FittedRule | None = None,
    source: Dataset | None = None,
) -> NewBatch:
    scores = batch if isinstance(batch, str) else batch.scores
    return NewBatch(holdout_of(dataset, scaling), scores, saved, source.scores if source else None)


def source_of(rule_id: str) -> Dataset | None:
    """The dataset that a saved rule was fitted on. It is known by its rows, whatever its name."""
    here = workspace()
    names, told = datasets.dataset_names(here), here.record("rule", rule_id).get("provenance", "")
    others: set[str] = st.session_state.setdefault(f"not the source of {rule_id}", set())
    saved = here.open_rule(rule_id)
    for key in sorted(names.keys() - others, key=lambda key: (names[key] not in told, key)):
        with suppress(InputError):
            if was_fitted_on(saved, (dataset := open_dataset(key)).scores):
                return dataset
        others.add(key)
    return None


def known_photos(model: str) -> KnownPhotos:
    here = workspace()
    dataset_id = here.calibration_of(model)
    calibration = here.folder("dataset", dataset_id) if dataset_id else None
    return _known_photos(here, model, calibration, model_folders.made_at(Path(model)))


@st.cache_resource(max_entries=4, show_spinner="Opening the reference photos")
def _known_photos(
    _workspace: Workspace, model: str, calibration: Path | None, made: int
) -> KnownPhotos:
    return known_photos_of(_workspace, model)


def audit_of(dataset: Dataset) -> Audit:
    """Pictures can be attached later, and are private to the workspace that holds them."""
    return _audit(
        dataset, dataset.name, len(dataset.pictures), getattr(dataset.pictures, "path", None)
    )


@_per_dataset
def _audit(dataset: Dataset, name: str, n_pictures: int, pictures: Path | None) -> Audit:
    return Audit(dataset)


@_per_dataset
def learnt_taxonomy_of(dataset: Dataset) -> Taxonomy:
    return learn_taxonomy(dataset.scores)


def paired(kind: type[_Pair], audit: Audit, other: Dataset) -> _Pair:
    return _paired(kind, kind.__name__, audit, other, other.name)


@_per_dataset
def _paired(_kind: type[_Pair], kind_name: str, audit: Audit, other: Dataset, name: str) -> _Pair:
    """The pair holds its audit, so no other can take that audit's id."""
    return _kind(audit, other)


@_per_dataset
def comparison_of(
    dataset: Dataset,
    others: tuple[Dataset, ...],
    members: bool,
    scaling: str | None,
    names: tuple[str, ...],
) -> ModelComparison:
    """`names` are there because a dataset can be renamed."""
    rivals = [*others, *(members_of(dataset) if members else ())]
    return ModelComparison(dataset, rivals[: MOST_MODELS - 1], scaling)
