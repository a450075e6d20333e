"""What all visitors share in this process. Caches are bounded, and keyed by content."""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from weakref import WeakSet

import streamlit as st

from shortlist.core import FittedRule, GainCurve, InputError, gain_curve
from shortlist.data import limits, model_folders
from shortlist.data.dataset import Dataset
from shortlist.data.workspace import Workspace
from shortlist.ui import view
from shortlist.workflows import datasets
from shortlist.workflows.ahead import Ahead
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.evidence import Evidence, evidence_for
from shortlist.workflows.holdout import Holdout, Outcome
from shortlist.workflows.hosting import mode_for
from shortlist.workflows.jobs import Jobs

_DATASETS_KEPT = 8
# An id is built in or ends in the digest of its scores, so it stands for the content.
_per_dataset = st.cache_resource(
    max_entries=_DATASETS_KEPT,
    show_spinner="Working it out",
    hash_funcs={Dataset: lambda data: data.id, FittedRule: FittedRule.to_json},
)


_private_folders: WeakSet[TemporaryDirectory[str]] = WeakSet()


def remove_private_folders() -> None:
    for folder in list(_private_folders):
        folder.cleanup()


def in_classroom() -> bool:
    return mode_for(st.get_option("server.address")) == "classroom"


def workspace() -> Workspace:
    """The user's own or, in a classroom, a private one that is removed with the session."""
    if not in_classroom():
        return Workspace.default()
    if "private folder" not in st.session_state:
        st.session_state["private folder"] = TemporaryDirectory(prefix="shortlist-visitor-")
        _private_folders.add(st.session_state["private folder"])
    return Workspace(Path(st.session_state["private folder"].name), host=Workspace.default())


def score_limits() -> limits.ScoreLimits:
    return limits.CLASSROOM if in_classroom() else limits.PERSONAL


@st.cache_resource(show_spinner=False)
def jobs() -> Jobs:
    return Jobs()


AHEAD = Ahead()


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


def evidence_of(model: str) -> Evidence:
    here = workspace()
    dataset_id = here.calibration_of(model)
    calibration = here.folder("dataset", dataset_id) if dataset_id else None
    return _evidence(here, model, calibration, model_folders.made_at(Path(model)))


@st.cache_resource(max_entries=4, show_spinner="Opening the reference photos")
def _evidence(_workspace: Workspace, model: str, calibration: Path | None, made: int) -> Evidence:
    return evidence_for(_workspace, model)


def audit_of(dataset: Dataset) -> Audit:
    """Pictures can be attached later, and are private to the workspace that holds them."""
    return _audit(
        dataset, dataset.name, len(dataset.pictures), getattr(dataset.pictures, "path", None)
    )


@_per_dataset
def _audit(dataset: Dataset, name: str, n_pictures: int, pictures: Path | None) -> Audit:
    return Audit(dataset)


@_per_dataset
def gain_curve_of(dataset: Dataset) -> GainCurve:
    return gain_curve(dataset.scores)
