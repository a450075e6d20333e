"""Whether the current rule keeps its promise: overall, by class, by size, and with few samples."""

import pandas as pd
import streamlit as st

from shortlist.charts import promises as charts
from shortlist.charts.pointing import Stops
from shortlist.core import LAC, Group, Rule, by_class, by_size
from shortlist.pages.compare import rare_classes
from shortlist.ui import curves, layout, waiting
from shortlist.ui.pickers import rule_picker
from shortlist.ui.pickers.rule_in_force import InForce
from shortlist.workflows.studies import promises
from shortlist.workflows.studies.compare import dial_of, undialled
from shortlist.workflows.studies.holdout import Holdout
from shortlist.workflows.wording import readouts
from shortlist.workflows.wording.formatting import percent, with_interval
from shortlist.workflows.wording.sentences import basis_note, promise_sentence


def show(in_force: InForce, rules: tuple[Rule, ...]) -> None:
    holdout, rule = in_force.holdout, in_force.rule
    if holdout.scores.labels is None:
        st.info("A promise is checked against labels. Add a label column to the score file.")
        return
    fitted, result = in_force.outcome.fitted, in_force.outcome.evaluation
    sets = in_force.outcome.measured_sets
    layout.headline(
        promise_sentence(rule, result),
        basis_note(result.basis, result.n_labelled, result.error_interval)
        + " Every list keeps its best name." * in_force.keep_top,
    )
    layout.notes(sets.notes)
    allowed = rule.parameters[dial_of(rule)] if promises.promises_an_error(rule) else None
    stand_in = rule_picker.at_current_settings(LAC, holdout.scores.n_classes)
    refitted = stand_in if rule.taxonomic else rule
    rare_classes.advise(in_force, refitted)
    _as_more_is_allowed(holdout, stand_in if allowed is None else refitted, rules)
    rare_classes.show(in_force, refitted)

    classes = by_class(sets)
    without = fitted.classes_without_guarantee
    # With a column for those, the table is too wide for half a laptop's page.
    left, right = (st.container(), st.container()) if without else st.columns(2, gap="medium")
    with left:
        layout.section("Each class", f"{rule.title}. A class high up is often missed.")
        st.altair_chart(
            charts.class_size_against_error(classes, rule, allowed),
            alt="Each class’s misses against its average list length",
        )
    with right:
        layout.section("The worst-covered classes", "Brackets hold 95% intervals.")
        st.dataframe(_class_table(classes, without), hide_index=True, height=320)

    layout.section(
        "Short lists and long ones",
        "A promise kept on average can fail for lists of one length. Whiskers are 95% intervals.",
    )
    st.altair_chart(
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
        tried = waiting.watched([*map(undialled, rules)], "Trying each rule")
        table = promises.requested_and_achieved(holdout, tried)
        curves.show(
            charts.requested_against_achieved(table, rule),
            Stops(readouts.of_promise(table, rule.name), corner="left", under=True),
            dial_of(rule),
            rule=rule.name,
            alt="Misses measured against misses allowed, for each rule",
        )
    with right:
        layout.section(
            "The same, class by class",
            f"“{rule.title}”. The line is the middle class. The bands hold half the classes, and "
            "four in five. Small classes scatter by chance alone.",
        )
        table = promises.class_error_percentiles(holdout, undialled(rule))
        st.altair_chart(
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
        f"“{rule.title}”, fitted again on 20 random sets of each size. The band holds four fits in "
        "five, and narrows as the cut settles.",
    )
    table = promises.settling(holdout, rule)
    figures: dict[str, float | None] = {}
    if table["threshold"].notna().any():
        figures["threshold"] = None
    figures["error" if promises.promises_an_error(rule) else "size"] = rule.parameters[
        dial_of(rule)
    ]
    for column, (figure, asked) in zip(st.columns(2, gap="large"), figures.items(), strict=False):
        column.altair_chart(
            charts.settling(table, figure, rule, asked),
            alt=f"The {figure} against the number of calibration samples",
        )
