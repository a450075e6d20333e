"""Whether the current rule keeps its promise: overall, by class, by size, and with few samples."""

import pandas as pd
import streamlit as st

from shortlist.charts.lists import promises as charts
from shortlist.charts.plot import as_vega_lite, drawing_of
from shortlist.core import LAC, Group, Rule, by_class, by_size
from shortlist.core.studies.compare import dial_of, undialled
from shortlist.core.studies.holdout import Holdout
from shortlist.pages.compare import rare_classes
from shortlist.ui import layout, live, waiting
from shortlist.ui.cards.rendering import render
from shortlist.ui.pickers.rule_in_force import RuleInForce
from shortlist.ui.state import view
from shortlist.ui.views.parts import Frame, Part, Values
from shortlist.workflows.studies import promises
from shortlist.workflows.wording.formatting import percent, with_interval
from shortlist.workflows.wording.sentences import (
    basis_note,
    describe,
    promise_sentence,
    shortfall_sentences,
)

_BESIDE = ("pointwise-error", "average-error", "lac", "aps")


def show(in_force: RuleInForce, rules: tuple[Rule, ...]) -> None:
    holdout, rule = in_force.holdout, in_force.rule
    if holdout.scores.labels is None:
        st.info("A promise is checked against labels. Add a label column to the score file.")
        return
    outcomes, keep_top = in_force.outcomes, in_force.keep_top
    fitted, sets = outcomes.now.fitted, outcomes.now.measured_sets

    def frame(values: Values) -> Frame:
        outcome = outcomes.at(values)
        result = outcome.evaluation
        basis = basis_note(result.basis, result.n_labelled, result.error_interval)
        basis += " Every list keeps its best name." * keep_top
        sentence = promise_sentence(outcome.fitted.rule, result)
        short = shortfall_sentences(outcome.fitted.rule, outcome.measured_sets)
        headline = render("headline", sentence=sentence, basis=basis)
        return Frame({"headline": headline, "shortfalls": render("remarks", warnings=short)})

    live.answer("promise")
    live.slot("promise/shortfalls")
    live.show(Part("promise", outcomes.dials, frame))
    layout.notes(sets.notes)
    allowed = rule.parameters[dial_of(rule)] if promises.promises_an_error(rule) else None
    stand_in = in_force.beside(LAC)
    refitted = stand_in if rule.taxonomic else rule
    rare_classes.advise(in_force, rule)
    _as_more_is_allowed(holdout, stand_in if allowed is None else refitted, rules)
    rare_classes.show(in_force, rule)

    classes = by_class(sets)
    without = fitted.classes_without_guarantee
    # With a column for those, the table is too wide for half a laptop's page.
    left, right = (st.container(), st.container()) if without else st.columns(2, gap="medium")
    with left:
        layout.section("Each class", f"{rule.title}. A class high up is often missed.")
        layout.chart(
            charts.class_size_against_error(classes, rule, allowed),
            alt="Each class’s misses against its average list length",
        )
    with right:
        layout.section("The worst-covered classes", "Brackets hold 95% intervals.")
        layout.long_table(_class_table(classes, without), height=320)

    layout.section(
        "Short lists and long ones",
        "A promise kept on average can fail for lists of one length. Whiskers are 95% intervals.",
    )
    layout.chart(
        charts.coverage_by_size(by_size(sets), rule, allowed),
        alt="How often lists of each length hold the right name",
    )
    _with_fewer_samples(holdout, stand_in if rule.needs == "nothing" else refitted)


def _as_more_is_allowed(holdout: Holdout, rule: Rule, rules: tuple[Rule, ...]) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        layout.section(
            "Asked for, and achieved",
            f"On or under the dashed line, a promise is kept. The band is the 95% interval of "
            f"“{rule.title}”. Each point is a new fit, whose lists may be empty.",
        )
        shown = [undialled(each) for each in rules if each.name in (*_BESIDE, rule.name)]
        tried = waiting.watched(shown, "Trying each rule")
        table = promises.requested_and_achieved(holdout, tried)
        picks = live.picker(
            "allowed",
            table.loc[table["rule"] == rule.name, "requested"].tolist(),
            lambda stop: view.update({dial_of(rule): stop, "rule": rule.name, "saved_rule": None}),
        )
        alt = "Misses measured against misses allowed, for each rule"
        live.chart("achieved/chart", alt, 28, picks=picks)
        drawing = drawing_of(as_vega_lite(charts.requested_against_achieved(table, rule)))
        live.show(Part("achieved", [], lambda _: Frame(charts={"chart": drawing})))
    with right:
        layout.section(
            "The same, class by class",
            f"“{rule.title}”. The line is the middle class. The bands hold half the classes, and "
            "four in five. Small classes scatter by chance alone.",
        )
        table = promises.class_error_percentiles(holdout, undialled(rule))
        layout.chart(
            charts.class_percentiles(table, rule),
            alt="Percentiles of the classes’ misses against misses allowed",
        )


def _class_table(classes: list[Group], without_guarantee: tuple[str, ...]) -> pd.DataFrame:
    worst_first = sorted(classes, key=lambda g: (g.error is None, -(g.error or 0), -g.n_labelled))
    table = pd.DataFrame(
        {
            "Class": group.name,
            "Samples": group.n_labelled,
            "Misses": percent(None)
            if group.error is None
            else with_interval(group.error, group.error_interval, decimals=0),
        }
        for group in worst_first
    )
    if without_guarantee:
        table["Own guarantee"] = ~table["Class"].isin(without_guarantee)
    return table


def _with_fewer_samples(holdout: Holdout, rule: Rule) -> None:
    layout.section(
        "How many calibration samples are enough?",
        f"{describe(rule)}, fitted again on 20 random sets of each size. The band holds four fits "
        "in five, and narrows as the cut settles.",
    )
    table = promises.settling(holdout, rule)
    figures: dict[str, float | None] = {}
    if table["threshold"].notna().any():
        figures["threshold"] = None
    figures["error" if promises.promises_an_error(rule) else "size"] = rule.parameters[
        dial_of(rule)
    ]
    for column, (figure, asked) in zip(st.columns(2, gap="large"), figures.items(), strict=False):
        layout.chart(
            charts.settling(table, figure, rule, asked),
            place=column,
            alt=f"The {figure} against the number of calibration samples",
        )
