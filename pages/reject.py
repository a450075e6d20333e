"""When to refuse to answer, what refusing buys, and which measure of doubt does it best."""

from dataclasses import replace
from typing import Any

import numpy as np
import streamlit as st

from shortlist.charts.confidence import criteria as criteria_charts
from shortlist.core import (
    CRITERIA,
    FittedRule,
    Reject,
    Scores,
    TopK,
)
from shortlist.core.numerics.arrays import Bools
from shortlist.core.steps.ensembles import SPLIT_CAVEAT
from shortlist.core.studies.holdout import Holdout
from shortlist.data.dataset import Dataset
from shortlist.ui import controls, layout, live, waiting
from shortlist.ui.cards.gallery import gallery
from shortlist.ui.pickers.rule_in_force import pick_probabilities
from shortlist.ui.saved_views import offer_dataset_file
from shortlist.ui.state import resources, view
from shortlist.ui.state.exhibits import exhibits
from shortlist.ui.text import plain
from shortlist.ui.views.lists import Lists
from shortlist.ui.views.parts import Values
from shortlist.ui.views.refusal import refusal_part, refusal_places
from shortlist.ui.views.saving import Choices
from shortlist.ui.views.stops import settings_in
from shortlist.workflows.studies import refusal, scripts, sensitivity
from shortlist.workflows.wording.formatting import counted, percent, three_digits
from shortlist.workflows.wording.sentences import (
    ranking_sentence,
)

_WAYS = {"cost": "At a cost", "rate": "A fixed share", "selective_error": "To keep a promise"}


def pick_criterion(scores: Scores) -> str:
    usable = {name: c.title for name, c in CRITERIA.items() if not c.lacks(scores)}
    name = controls.choice(st.selectbox, "Measure doubt by", "criterion", usable)
    st.caption(CRITERIA[name].meaning)
    layout.unavailable((c.title, c.lacks(scores)) for c in CRITERIA.values())
    return name


def pick_limit(scores: Scores, criterion: str) -> Reject:
    ways = dict(_WAYS)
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


def picker(way: str) -> str:
    """For a press on the chart of a way that is not in use, which chooses that way too."""
    stops = map(float, controls.control_of(way).stops)
    return live.picker(way, stops, lambda stop: view.update({way: stop, "by": way}))


def saved_rule_behind(holdout: Holdout) -> FittedRule | None:
    has_saved_steps = holdout.scores.steps and not holdout.scaling
    return resources.workspace().open_rule(view.get("saved_rule")) if has_saved_steps else None


def trade_off(dataset: Dataset, holdout: Holdout, criterion: str) -> None:
    live.answer("refusal")
    rule = pick_limit(holdout.scores, criterion)
    limits = {name: getattr(rule, name) for name in (*_WAYS, "confidence")}
    sliders = live.sliders(*(name for name, value in limits.items() if value is not None))
    picks = {way: way if limits[way] is not None else picker(way) for way in ("rate", "cost")}
    st.html(refusal_places(holdout, rule, picks))
    live.show(refusal_part(holdout, rule, sliders))
    saved = saved_rule_behind(holdout)
    offer_dataset_file(dataset, Choices(rule=saved, scaling=holdout.scaling, refusal=rule))
    exhibits().script = scripts.of_rejection(dataset, holdout, rule, saved)

    scores, calibration = holdout.scores, refusal.rows_for(holdout, rule)[0]

    def rejected_at(values: Values) -> Bools:
        return replace(rule, **settings_in(values)).fit(calibration).predict(scores)

    rejected = rejected_at({})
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
    best = TopK(1).fit().predict(scores)
    gallery(Lists(lambda _: best, sliders, rejected_at), rows, dataset)


def all_criteria(dataset: Dataset, holdout: Holdout) -> None:
    scores = holdout.test if holdout.is_self_scaled else holdout.scores
    if scores.labels is None:
        st.info("Ranking the measures of doubt needs labels. Add a label column to the score file.")
        return
    ranked = refusal.ranked_criteria(scores)
    exhibits().script = scripts.of_criteria(dataset, holdout, [*ranked], saved_rule_behind(holdout))
    areas = {CRITERIA[name].title: curve.auc for name, curve in ranked.items()}
    ranks, chance = refusal.ranks_of(areas), next(iter(ranked.values())).chance_auc
    layout.headline(
        ranking_sentence(ranks),
        f"Measured on {counted(int(scores.labelled.sum()), 'labelled sample')}, by the area under "
        f"each curve. Lower is better; chance gives {three_digits(chance)}. Close areas can "
        "swap places on other samples.",
    )
    chart_column, table_column = st.columns([3, 2], gap="large")
    layout.chart(
        criteria_charts.criteria_curves(ranked),
        place=chart_column,
        alt="Wrong answers against the share rejected",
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
        layout.chart(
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
    gallery(Lists(lambda _: TopK(1).fit().predict(scores)), rows, dataset)


dataset = resources.current_dataset()
with st.sidebar:
    criterion = pick_criterion(dataset.scores)
holdout, in_force = pick_probabilities(dataset)

st.title("Reject", anchor=False)
with st.container():
    if in_force:
        st.caption(plain(in_force))
tab = controls.tabs(
    {
        "trade-off": "What refusing buys",
        "criteria": "All measures of doubt",
        "sources": "Why in doubt?",
    }
)
if tab == "criteria":
    with waiting.spinner():
        all_criteria(dataset, holdout)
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
