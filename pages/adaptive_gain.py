"""How much lists that vary in length gain over lists of one length, and why."""

from functools import partial

import streamlit as st

from shortlist.charts.gain import dispersion_bars, error_against_k, ks_shown
from shortlist.charts.overlap import ordered_probabilities, ordinal
from shortlist.charts.pointing import Stops
from shortlist.ui import controls, curves, layout
from shortlist.ui.state import resources, view
from shortlist.ui.text import plain
from shortlist.workflows.catalogue.datasets import THESIS_IDS
from shortlist.workflows.studies.gains import gain_at
from shortlist.workflows.wording import readouts
from shortlist.workflows.wording.formatting import interval_note, percent
from shortlist.workflows.wording.sentences import gain_basis, gain_sentence, gain_verdict

dataset = resources.current_dataset()
scores = dataset.scores

st.title("Adaptive gain", anchor=False)
top = st.container()
slider_column, example_column = st.columns([2, 3], gap="large")
with slider_column:
    k = int(controls.slider("k", most_names=scores.n_classes - 1))
with example_column:
    st.caption("Or open an example from Lorieul’s thesis")
    with st.container(horizontal=True):
        for dataset_id, number in THESIS_IDS.items():
            st.button(
                f"Example {number}",
                type="primary" if dataset_id == dataset.id else "secondary",
                on_click=view.update,
                args=({"dataset": dataset_id, "k": 2},),
            )

gain, crossing, orders = gain_at(scores, k)
curve = resources.gain_curve_of(dataset)
with top:
    layout.headline(
        gain_sentence(gain, exact=dataset.exact),
        gain_basis(gain, int(scores.labelled.sum()), exact=dataset.exact)
        + f" {dataset.provenance}" * dataset.exact,
    )
    st.info(plain(gain_verdict(gain, exact=dataset.exact)), icon=":material/balance:")

chart_column, figure_column = st.columns(2, gap="medium")
with figure_column:
    kinds = {"measured": "Measured on labels", "expected": "Expected by the model"}
    if dataset.exact:
        kinds = {"expected": "Exact", "measured": "Measured on simulated labels"}
    kind = "expected"
    if scores.labels is None:
        st.caption("Only the model’s own expectation can be shown: add labels to measure it.")
    else:
        kind = controls.segments("Misses", "errors", kinds, wrap=True)
    top_errors, average_errors = curve.expected_top_k_error, curve.expected_average_k_error
    top_range = average_range = ""
    saved, relative = gain.expected_gain, gain.expected_relative_gain
    if kind == "measured" and curve.top_k_error is not None and curve.average_k_error is not None:
        top_errors, average_errors = curve.top_k_error, curve.average_k_error
        saved, relative = gain.gain or 0, gain.relative_gain
        top_range = interval_note(gain.top_k_error_interval)
        average_range = interval_note(gain.average_k_error_interval)
    layout.figures(
        (f"Top-{k} misses", percent(top_errors[k - 1], 2), f"Every list has {k} names.{top_range}"),
        (
            f"Average-{k} misses",
            percent(average_errors[k - 1], 2),
            f"Lists vary in length, with {gain.mean_size:.3g} names on average.{average_range}",
        ),
    )
    layout.figures(
        ("Gain, in points", f"{saved * 100:.2f}", "Top-K misses less average-K misses."),
        (
            "Misses avoided",
            "none to avoid" if relative is None else f"{relative:.0%}",
            "The gain as a share of top-K’s misses.",
        ),
    )
with chart_column:
    curves.show(
        error_against_k(top_errors, average_errors, k, title=f"Misses ({kinds[kind].lower()})"),
        Stops(readouts.of_gain(top_errors, average_errors, ks_shown(scores.n_classes - 1, k))),
        "k",
        alt="Misses of top-K and average-K against K, with the gain shaded between them",
    )

overlap_column, dispersion_column = st.columns(2, gap="large")
with overlap_column:
    layout.section("Why: the ranks overlap" if crossing.exists else "Why not: no overlap")
    kept, left_out = ordinal(k), ordinal(k + 1)
    if crossing.exists:
        st.write(
            f"One sample’s {left_out} name can be more probable than another’s {kept}. A fixed "
            "list keeps the weaker of the two; an adaptive list trades it for the stronger."
        )
    else:
        st.write(
            f"No sample’s {left_out} name is more probable than any other’s {kept}, so moving a "
            "name from one list to another cannot help."
        )
    layout.plot(
        ordered_probabilities(scores, crossing),
        alt="How probable each rank’s name is, over samples",
    )
with dispersion_column:
    layout.section("How much: dispersion strength")
    st.write(
        "Pick two samples and move one name from one list to the other. The **weight** is how "
        "often that helps, and the **magnitude** is by how much. Order 2 moves a second name, and "
        "so on. The expected gain is at least their sum."
    )
    layout.plot(
        dispersion_bars(orders, gain.expected_gain),
        alt="Dispersion strength of each order, beside the expected gain",
    )

with st.expander("How this is computed"):
    st.markdown(
        "Sort each sample’s probabilities, $p_{(1)} \\ge p_{(2)} \\ge \\dots$. Top-K keeps the "
        "first $K$ of each. Average-K keeps the $nK$ largest of all $n$ samples together. "
        "Dispersion strength of order $j$ is the mean, over all pairs of samples, "
        "of $\\max(0,\\; p_{(K+j)}(x) - p_{(K+1-j)}(x'))$. The sum over orders is never more than "
        "the expected gain. It does not bound the measured gain."
    )
    exact_figures = {
        f"Top-{k} error, measured": gain.top_k_error,
        f"Average-{k} error, measured": gain.average_k_error,
        f"Top-{k} error, expected": gain.expected_top_k_error,
        f"Average-{k} error, expected": gain.expected_average_k_error,
        "Expected gain": gain.expected_gain,
        "Mean size that average-K spent": gain.mean_size,
        f"Top-K error, mean over all K ({kind})": top_errors.mean(),
        f"Average-K error, mean over all K ({kind})": average_errors.mean(),
        **{f"Dispersion strength, order {d.order}": d.strength for d in orders},
    }
    layout.table(
        {"Figure": name, "Value": f"{value:.6f}"}
        for name, value in exact_figures.items()
        if value is not None
    )

resources.PRECOMPUTER.start(
    partial(gain_at, scores, int(stop))
    for stop in controls.stops_around("k", k, most_names=scores.n_classes - 1)
)
