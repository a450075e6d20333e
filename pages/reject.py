"""When to refuse to answer, what refusing buys, and which measure of doubt does it best."""

from typing import Any

import numpy as np
import streamlit as st

from shortlist.charts import criteria as criteria_charts
from shortlist.charts.pointing import Stops
from shortlist.charts.rejection import error_against_rejection, risk_against_cost
from shortlist.core import (
    CRITERIA,
    Reject,
    Scores,
    TopK,
    evaluate_rejection,
    reject_curve,
)
from shortlist.core.steps.ensembles import SPLIT_CAVEAT
from shortlist.data.dataset import Dataset
from shortlist.ui import controls, curves, layout, waiting
from shortlist.ui.cards.gallery import gallery
from shortlist.ui.pickers.scaling_picker import scaled_holdout
from shortlist.ui.state import resources
from shortlist.ui.text import plain
from shortlist.workflows.studies import refusal, sensitivity
from shortlist.workflows.studies.holdout import Holdout
from shortlist.workflows.wording import readouts
from shortlist.workflows.wording.formatting import counted, interval_note, percent, three_digits
from shortlist.workflows.wording.sentences import (
    answers_promise,
    basis_note,
    ranking_sentence,
    reject_sentence,
)


def pick_criterion(scores: Scores) -> str:
    usable = {name: c.title for name, c in CRITERIA.items() if not c.lacks(scores)}
    name = controls.choice(st.selectbox, "Measure doubt by", "criterion", usable)
    st.caption(CRITERIA[name].meaning)
    layout.unavailable((c.title, c.lacks(scores)) for c in CRITERIA.values())
    return name


def pick_limit(scores: Scores, criterion: str) -> Reject:
    ways = {"cost": "At a cost", "rate": "A fixed share", "selective_error": "To keep a promise"}
    way_column, slider_column = st.columns(2, gap="large")
    with way_column:
        if scores.labels is None and not CRITERIA[criterion].is_chance_of_error:
            del ways["cost"]
        if scores.labels is None:
            del ways["selective_error"]
        by = controls.segments("Reject", "by", ways)
        if "cost" not in ways:
            st.caption("At a cost, this measure of doubt needs labels to set its cut.")
        if "selective_error" not in ways:
            st.caption("A promise on the answers needs labels. Add a label column to the file.")
    with slider_column.container(horizontal=True, gap="medium"):
        names = (by, "confidence") if by == "selective_error" else (by,)
        settings: dict[str, Any] = {name: controls.slider(name) for name in names}
    return Reject(criterion=criterion, **settings)


def trade_off(dataset: Dataset, holdout: Holdout, criterion: str) -> None:
    top = st.container()
    rule = pick_limit(holdout.scores, criterion)
    calibration, test = refusal.rows_for(holdout, rule)
    fitted = rule.fit(calibration)
    result, curve = evaluate_rejection(fitted, test), reject_curve(test, criterion)
    with top:
        layout.headline(
            reject_sentence(result),
            basis_note(result.basis, result.n_labelled, result.selective_error_interval),
        )
        for sentence in answers_promise(fitted):
            (st.warning if fitted.notes else st.success)(plain(sentence))
        if fitted.notes:
            st.caption("This page measures on half the samples, so it needs twice as many in all.")

    measured = result.error is not None
    kind = "" if measured else " (expected)"
    error = result.expected_error if result.error is None else result.error
    cells = [
        (
            "Rejected",
            percent(result.rejection_rate, 2),
            "The share of samples that get no answer."
            + interval_note(result.rejection_rate_interval),
        ),
        (
            f"Answered and wrong{kind}",
            percent(error, 2),
            "As a share of all samples." + interval_note(result.error_interval),
        ),
        (
            f"Area under the curve{kind}",
            three_digits(curve.auc),
            "The share answered and wrong, averaged over every rejection rate. Lower is better. "
            f"The best possible is {three_digits(curve.best_auc)}, and rejecting at random gives "
            f"{three_digits(curve.chance_auc)}.",
        ),
    ]
    if rule.cost is not None:
        risk = three_digits(error + rule.cost * result.rejection_rate)
        cells.append((f"Risk{kind}", risk, "The average cost per sample. Lower is better."))
    layout.figures(*cells)
    if rule.rate and test is calibration and rule.rate - result.rejection_rate > 1 / len(test):
        st.caption("Fewer are rejected than allowed, because equally certain samples go together.")

    # The curves count labelled samples only, so the point on them does too.
    rate = float(fitted.predict(test)[test.labelled].mean()) if measured else result.rejection_rate
    error_column, risk_column = st.columns(2, gap="large")
    with error_column:
        layout.section(f"Wrong answers fall as more is rejected{kind}")
        curves.show(
            error_against_rejection(curve, (rate, error)),
            Stops(readouts.of_rejection(curve)),
            "rate",
            by="rate",
            alt="Wrong answers against the share rejected, between the best possible and chance",
        )
    with risk_column:
        layout.section(f"The cheaper a refusal, the more it saves{kind}")
        if measured or CRITERIA[criterion].is_chance_of_error:
            risks, never = refusal.risk_by_cost(holdout, criterion)
            now = None if rule.cost is None else (rule.cost, error + rule.cost * rate)
            curves.show(
                risk_against_cost(refusal.COSTS, risks, never, now),
                Stops(readouts.of_risk(refusal.COSTS, risks)),
                "cost",
                by="cost",
                alt="Risk against the cost",
            )
        else:
            st.info("This needs labels, or confidence as the measure of doubt.")

    scores, rejected = holdout.scores, fitted.predict(holdout.scores)
    if not rejected.any():
        remedy = "Lower the cost" if rule.rate is None else "Raise the share"
        st.info(
            f"Nothing is rejected. {'Allow fewer wrong answers' if rule.confidence else remedy}."
        )
        return
    layout.section(
        "The rejected samples",
        f"{rejected.sum():,} of all {counted(len(scores), 'sample')}, most doubtful first, each "
        "with the answer that it would have had.",
    )
    rows = refusal.most_doubtful_first(holdout, criterion)[: rejected.sum()]
    gallery(TopK(1).fit().predict(scores), rows, rejected, dataset.pictures)


def all_criteria(holdout: Holdout) -> None:
    scores = holdout.test if holdout.scaling else holdout.scores
    if scores.labels is None:
        st.info("Ranking the measures of doubt needs labels. Add a label column to the score file.")
        return
    ranked = refusal.ranked_criteria(scores)
    areas = {CRITERIA[name].title: curve.auc for name, curve in ranked.items()}
    ranks, chance = refusal.ranks_of(areas), next(iter(ranked.values())).chance_auc
    layout.headline(
        ranking_sentence(ranks),
        f"Measured on {counted(int(scores.labelled.sum()), 'labelled sample')}, by the area under "
        f"each curve. Lower is better; chance gives {three_digits(chance)}. Close areas can "
        "swap places on other samples.",
    )
    chart_column, table_column = st.columns([3, 2], gap="large")
    chart_column.altair_chart(
        criteria_charts.criteria_curves(ranked), alt="Wrong answers against the share rejected"
    )
    with table_column:
        layout.table(
            {"Rank": ranks[title], "Measure of doubt": title, "Area": three_digits(area)}
            for title, area in areas.items()
        )
    if scores.cut_short:
        return  # A temperature needs every class’s probability.
    chart_column, _ = st.columns([3, 2], gap="large")
    with chart_column:
        layout.section(
            "Does the temperature matter?",
            "It never changes the answer, but it can change which samples look doubtful.",
        )
        temperatures = waiting.watched(sensitivity.TEMPERATURES, "Trying each temperature")
        table = sensitivity.area_against_temperature(holdout, temperatures)
        st.altair_chart(
            criteria_charts.area_against_temperature(table),
            alt="Area under the rejection curve against temperature",
        )


def sources_of_doubt(dataset: Dataset, holdout: Holdout) -> None:
    scores = dataset.scores
    if scores.n_members < 2:
        st.info("This needs an ensemble. Combine two or more models on the Data and models page.")
        return
    parts = refusal.entropy_parts(holdout)
    total, between = float(parts.total.mean()), float(parts.model_uncertainty.mean())
    layout.headline(
        f"About {percent(between / total, 0)} of the doubt comes from the {scores.n_members} "
        "models disagreeing; the rest is ambiguity that they all see."
        if total
        else "The models agree, and have no doubt about any sample.",
        f"{SPLIT_CAVEAT} Mean entropy is {total:.3f} nats, of which {between:.3f} is disagreement.",
    )
    kinds = {
        "ambiguity": "Most ambiguous: give a list",
        "model": "Most disagreement: the models need more data",
    }
    kind = controls.segments("Show", "doubt", kinds)
    rows = np.argsort(-(parts.ambiguity if kind == "ambiguity" else parts.model_uncertainty))
    gallery(TopK(1).fit().predict(scores), rows, None, dataset.pictures)


dataset = resources.current_dataset()
with st.sidebar:
    criterion = pick_criterion(dataset.scores)
    holdout = scaled_holdout(dataset)

st.title("Reject", anchor=False)
tab = controls.tabs(
    {
        "trade-off": "What refusing buys",
        "criteria": "All measures of doubt",
        "sources": "Why in doubt?",
    }
)
if tab == "criteria":
    with waiting.spinner():
        all_criteria(holdout)
elif tab == "sources":
    sources_of_doubt(dataset, holdout)
else:
    trade_off(dataset, holdout, criterion)

with st.expander("How this is computed"):
    st.markdown(
        "The answer is a sample’s most probable class, and it is rejected when its doubt is above "
        "a cut. Confidence, $1 - p_{(1)}$, and fusion estimate the chance of error, so at a cost "
        "$\\lambda$ their cut is $\\lambda$. The others take the cut of least risk on half the "
        "samples, and are measured on the other half, as is everything under a scaling. At a fixed "
        "share, the cut is the lowest that rejects no more than that. For a promise, cuts are "
        "tried from strict to loose on half the samples, and the loosest that passes a binomial "
        "test is measured on the other half. Risk is the share answered "
        "and wrong, plus $\\lambda$ times the share rejected. With $e$ the error when nothing is "
        "rejected, the best possible area is $e^2/2$ and chance gives $e/2$."
    )
