"""Choosing how to correct the model's probabilities before a rule sees them."""

import streamlit as st

from shortlist.core import InputError, Scores
from shortlist.core.steps.scaling import SCALINGS
from shortlist.core.studies.holdout import Holdout
from shortlist.data.dataset import Dataset
from shortlist.ui import controls
from shortlist.ui.state import resources
from shortlist.ui.text import plain

_OPTIONS = {"": "No"} | {method: f"{method.capitalize()} scaling" for method in SCALINGS}


def pick_scaling(labelled: Scores | None, remedy: str) -> str | None:
    usable = labelled is not None and labelled.labels is not None and not labelled.cut_short
    if labelled is not None and labelled.cut_short:
        remedy = "every class’s probability, and these lists are cut short"
    method = controls.choice(
        st.selectbox,
        "Correct the probabilities",
        "scaling",
        _OPTIONS if usable else {"": _OPTIONS[""]},
        disabled=not usable,
        help="Models are often too sure, or too modest. Temperature scaling corrects that with one "
        "number. Vector and matrix scaling correct each class, and need many more labels.",
    )
    if not usable:
        st.caption(f"Correcting needs {remedy}.")
    return method or None


def warn_unscaled(error: InputError) -> None:
    st.warning(plain(f"The probabilities are left as they are. {error}"))


def scaled_holdout(dataset: Dataset) -> Holdout:
    method = pick_scaling(dataset.scores, "labels: add a label column to the score file")
    try:
        return resources.holdout_of(dataset, method)
    except InputError as error:
        warn_unscaled(error)
        return resources.holdout_of(dataset, None)
