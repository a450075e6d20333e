"""When to refuse to answer, and what refusing buys."""

import numpy as np
import streamlit as st

from shortlist.charts.rejection import error_against_rejection, risk_against_cost
from shortlist.core import Reject, TopK, evaluate_rejection
from shortlist.ui import controls, layout, resources
from shortlist.ui.gallery import gallery
from shortlist.workflows.browse import Shelf
from shortlist.workflows.wording import basis_note, counted, percent, reject_sentence

dataset = resources.current_dataset()
scores = dataset.scores

st.title("Reject", anchor=False)
top = st.container()
way_column, slider_column = st.columns([1, 2], gap="large")
with way_column:
    ways = {"cost": "At a cost", "rate": "A fixed share"}
    by = controls.choice(st.segmented_control, "Reject", "by", ways, required=True)
with slider_column:
    setting = controls.slider(by)

fitted = (Reject(cost=setting) if by == "cost" else Reject(rate=setting)).fit(scores)
result, curve = evaluate_rejection(fitted, scores), resources.reject_curve_of(dataset)
rejected = fitted.predict(scores)
with top:
    layout.headline(reject_sentence(result), basis_note(result.basis, result.n_labelled))

measured = result.error is not None
kind = "" if measured else " (expected)"
error = result.expected_error if result.error is None else result.error
cells = [
    ("Rejected", percent(result.rejection_rate, 2), "The share of samples that get no answer."),
    (
        f"Answered and wrong{kind}",
        percent(error, 2),
        "As a share of all samples."
        + (
            f" 95% interval: {percent(result.error_interval[0], 2)} to "
            f"{percent(result.error_interval[1], 2)}."
            if result.error_interval
            else ""
        ),
    ),
]
risk = error + setting * result.rejection_rate
if by == "cost":
    cells.append((f"Risk{kind}", f"{risk:.4f}", "The average cost per sample. Lower is better."))
cells.append(
    (
        f"Area under the curve{kind}",
        f"{curve.auc:.6f}",
        f"Lower is better. The best possible is {curve.best_auc:.6f}, and rejecting at random "
        f"gives {curve.chance_auc:.6f}.",
    )
)
layout.figures(*cells)
if by == "rate" and setting - result.rejection_rate > 1 / len(scores):
    st.caption("Fewer are rejected than you allowed, because equally certain samples go together.")

# The curves count labelled samples only, so the point on them does too.
rate_on_curve = float(rejected[scores.labelled].mean()) if measured else result.rejection_rate
error_column, risk_column = st.columns(2, gap="large")
with error_column:
    st.markdown(f"#### Wrong answers fall as more is rejected{kind}", anchors=False)
    st.altair_chart(
        error_against_rejection(curve, (rate_on_curve, error)),
        alt="Wrong answers against the share rejected, between the best possible and chance",
    )
with risk_column:
    st.markdown(f"#### The cheaper a refusal, the more it saves{kind}", anchors=False)
    now = (setting, error + setting * rate_on_curve) if by == "cost" else None
    st.altair_chart(risk_against_cost(curve, now), alt="Risk against the rejection cost")

st.markdown("#### The rejected samples", anchors=False)
if np.any(rejected):
    st.caption(
        f"{counted(int(rejected.sum()), 'sample')}, least certain first, each with the answer that "
        "it would have had."
    )
    shelf = Shelf(TopK(1).fit().predict(scores), rejected)
    gallery(shelf.sets, shelf.rows(show="rejected", sort="rejected"), rejected, dataset.pictures)
else:
    st.info(f"Nothing is rejected. {'Lower the cost' if by == 'cost' else 'Raise the share'}.")

with st.expander("How this is computed"):
    st.markdown(
        "The answer is a sample’s most probable class, and its doubt is $1 - p_{(1)}$. At a cost "
        "$\\lambda$ a sample is rejected when its doubt is above $\\lambda$. At a fixed share, the "
        "cut is the lowest that rejects no more than that share. Risk is the share answered and "
        "wrong, plus $\\lambda$ times the share rejected. With $e$ the error when nothing is "
        "rejected, the best possible area is $e^2/2$ and chance gives $e/2$."
    )
