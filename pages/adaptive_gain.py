"""How much lists that vary in length gain over lists of one length, and why."""

import streamlit as st

from shortlist.data.dataset import Dataset
from shortlist.ui import controls, layout, live
from shortlist.ui.pickers.rule_in_force import say_if_set_aside
from shortlist.ui.saved_views import offer_dataset_file
from shortlist.ui.state import resources, view
from shortlist.ui.state.exhibits import exhibits
from shortlist.ui.text import plain
from shortlist.ui.views.gain import GainView, errors_of, kinds_of_misses
from shortlist.ui.views.saving import Choices
from shortlist.workflows.catalogue.datasets import THESIS_IDS
from shortlist.workflows.studies import scripts
from shortlist.workflows.studies.gains import gain_at


def offer_examples(dataset: Dataset) -> None:
    if dataset.exact:
        st.caption(plain(dataset.provenance))
    st.caption("Or open an example from Lorieul’s thesis")
    with st.container(horizontal=True):
        for dataset_id, number in THESIS_IDS.items():
            st.button(
                f"Example {number}",
                type="primary" if dataset_id == dataset.id else "secondary",
                on_click=view.update,
                args=({"dataset": dataset_id, "k": 2},),
            )


def explain(dataset: Dataset, k: int, kind: str) -> None:
    (gain, _, orders), (top, average) = gain_at(dataset.scores, k), errors_of(dataset.scores, kind)
    st.markdown(
        "Sort each sample’s probabilities, $p_{(1)} \\ge p_{(2)} \\ge \\dots$. Top-K keeps the "
        "first $K$ of each. Average-K keeps the $nK$ largest of all $n$ samples together. "
        "Dispersion strength of order $j$ is the mean, over all pairs of samples, "
        "of $\\max(0,\\; p_{(K+j)}(x) - p_{(K+1-j)}(x'))$. Its weight is how often that is above "
        "zero, and its magnitude is its mean when it is. The sum over orders is never more than "
        "the expected gain. It does not bound the measured gain."
    )
    figures = {
        f"Top-{k} error, measured": gain.top_k_error,
        f"Average-{k} error, measured": gain.average_k_error,
        f"Top-{k} error, expected": gain.expected_top_k_error,
        f"Average-{k} error, expected": gain.expected_average_k_error,
        "Expected gain": gain.expected_gain,
        "Mean size that average-K spent": gain.mean_size,
        f"Top-K error, mean over all K ({kind})": top.mean(),
        f"Average-K error, mean over all K ({kind})": average.mean(),
    }
    layout.table(
        {"Figure": name, "Value": f"{value:.6f}"}
        for name, value in figures.items()
        if value is not None
    )
    layout.table(
        {
            "Swap": f"Order {each.order}",
            "Weight": f"{each.weight:.6f}",
            "Magnitude": f"{each.magnitude:.6f}",
            "Dispersion strength": f"{each.strength:.6f}",
        }
        for each in orders
    )


def show() -> None:
    """A function, so that its arrays are freed as the rerun ends."""
    dataset = resources.current_dataset()
    kinds, most_names = kinds_of_misses(dataset), dataset.scores.n_classes - 1
    with st.sidebar:
        offer_examples(dataset)
        say_if_set_aside()
    with st.container(gap="xsmall", key="sl-gain"):
        st.title("Adaptive gain", anchor=False)
        live.answer("gain")
        slider_column, kind_column = st.columns(2, gap="large", vertical_alignment="center")
        with slider_column:
            k = int(controls.slider("k", most_names=most_names))
        with kind_column:
            kind = "expected"
            if len(kinds) == 1:
                st.caption("Only the model’s expectation can be shown: add labels to measure it.")
            else:
                kind = controls.segments(
                    "Misses", "errors", kinds, wrap=True, label_visibility="collapsed"
                )
        control = controls.control_of("k", most_names=most_names)
        picture = GainView(dataset, control, kind, live.pictures_of(dataset))
        st.html(picture.places())
        live.show(*picture.parts())
    offer_dataset_file(dataset, Choices(misses=kind))
    exhibits().script = scripts.of_gain(dataset, k)
    with st.expander("How this is computed"):
        explain(dataset, k, kind)


show()
