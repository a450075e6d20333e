"""The buttons that save a view as one HTML file."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from shortlist.data.dataset import Dataset
from shortlist.ui.state import resources, view
from shortlist.ui.views.saving import Choices, dataset_file


def offer_file(name: str, html: Callable[[], str], holds: str) -> None:
    """It is made only on a click."""
    st.download_button(
        "Save as one file",
        html,
        file_name=f"shortlist-{name}.html",
        mime="text/html",
        on_click="ignore",
        icon=":material/download:",
        help=f"A web page whose sliders work without Shortlist or a network. It holds {holds}.",
    )


def offer_dataset_file(dataset: Dataset, choices: Choices) -> None:
    records, k, cost = resources.records(), view.setting("k"), view.parameter("cost")
    start = replace(choices, k=k, cost=cost)
    holds = "some samples’ ids, lists and pictures, and says which"
    offer_file("view", lambda: dataset_file(dataset, records, start), holds)
