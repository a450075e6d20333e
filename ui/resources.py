"""What all visitors share in this process. Caches are bounded, and keyed by content."""

from pathlib import Path

import streamlit as st

from shortlist.core import GainCurve, InputError, Scores, gain_curve
from shortlist.core.scaling import scaled_to_fit_on
from shortlist.data.dataset import Dataset
from shortlist.data.workspace import Workspace
from shortlist.ui import view
from shortlist.workflows import datasets
from shortlist.workflows.holdout import Holdout
from shortlist.workflows.hosting import is_loopback
from shortlist.workflows.jobs import Jobs

_DATASETS_KEPT = 6
# An id is built in or ends in the digest of its scores, so it stands for the content.
_per_dataset = st.cache_resource(
    max_entries=_DATASETS_KEPT,
    show_spinner="Working it out",
    hash_funcs={Dataset: lambda data: data.id},
)


def workspace() -> Workspace:
    return Workspace.default()


@st.cache_resource(show_spinner=False)
def jobs() -> Jobs:
    return Jobs()


def on_own_computer() -> bool:
    """Whether the visitor may name folders on the server: only if nobody else can connect."""
    return is_loopback(st.get_option("server.address"))


def open_dataset(dataset_id: str) -> Dataset:
    return _open(workspace().root, dataset_id)


@st.cache_resource(max_entries=_DATASETS_KEPT, show_spinner="Opening the dataset")
def _open(root: Path, dataset_id: str) -> Dataset:
    return datasets.open_dataset(Workspace(root), dataset_id)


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
def scaled_calibration(dataset: Dataset, scaling: str, apart: bool) -> Scores:
    return scaled_to_fit_on(dataset.scores, scaling, apart=apart)


@_per_dataset
def gain_curve_of(dataset: Dataset) -> GainCurve:
    return gain_curve(dataset.scores)
