"""Error against size for every rule, and a table with all of them matched on one."""

from functools import partial

import streamlit as st

from shortlist.charts.pointing import Stops
from shortlist.charts.rules import trade_offs
from shortlist.core import Evaluation, Rule, Utility
from shortlist.pages.compare import rare_classes
from shortlist.ui import controls, curves, layout, waiting
from shortlist.ui.pickers.rule_in_force import InForce
from shortlist.ui.state import resources, view
from shortlist.workflows.studies.compare import (
    Entry,
    error_of,
    matched,
    matched_rule,
    settings_of,
    trade_off_curves,
    undialled,
)
from shortlist.workflows.studies.rare_classes import bands_note
from shortlist.workflows.wording import readouts
from shortlist.workflows.wording.formatting import with_interval
from shortlist.workflows.wording.sentences import basis_note, by_band, comparison_sentence


def show(in_force: InForce, rules: tuple[Rule, ...]) -> None:
    holdout, rule = in_force.holdout, in_force.rule
    top = st.container()
    way_column, slider_column = st.columns([1, 2], gap="large")
    with way_column:
        ways = {"mean_size": "List length", "mean_error": "Misses"}
        on = controls.segments("Match them on", "match", ways)
    with slider_column:
        target = controls.slider(f"match_{on}", most_names=holdout.scores.n_classes)

    utility = Utility(view.setting("utility"), view.parameter("beta"))
    rules = tuple(map(undialled, rules))
    entries_of = partial(matched, holdout, on=on, target=target, utility=utility)
    # After a slider's move, a table of some rules would only push the last chart out of sight.
    is_new = st.session_state.get("rules matched on") != id(holdout)
    so_far = (lambda done: _table(entries_of(done))) if is_new else None
    entries = entries_of(waiting.watched(rules, "Matching the rules", so_far))
    st.session_state["rules matched on"] = id(holdout)
    first = entries[0].result
    measured = first.error is not None
    with top:
        layout.headline(
            comparison_sentence(entries, on, target), basis_note(first.basis, first.n_labelled)
        )
        if not measured:
            st.caption("Rules that need labels are left out. Add a label column to see them.")
        rare_classes.advise(in_force, rule)

    longest = min(holdout.scores.n_classes, max(4, 2 * first.mean_size))
    lines = trade_off_curves(holdout, waiting.watched(rules, "Drawing their lines"), longest)
    stops = controls.stops_around(f"match_{on}", target, most_names=holdout.scores.n_classes)
    texts = readouts.of_trade_offs(lines, rule.name, on, sorted(stops))
    curves.show(
        trade_offs(lines, rule.name, on=on, target=target, longest=longest, title=_misses(first)),
        Stops(texts, "x" if on == "mean_size" else "y", under=True),
        f"match_{on}",
        alt="Misses against average list length, with a line for each rule",
    )
    st.caption(
        "Lower and further left is better. Threshold, average-K, average error and LAC "
        "lie on one curve: they cut in the same way, and differ in what you ask for. Class-wise "
        "and Clustered fall back onto it once classes have too few samples for their own cut."
    )
    _table(entries)
    if measured:
        st.caption(
            f"The misses are also given for each third of the classes. {bands_note(holdout)}"
        )
    with st.expander("How this is computed"):
        st.write(
            "Each rule is fitted on one half of the samples and measured on the other. Its main "
            "setting is turned until it just meets the target on that other half; its other "
            "settings are yours. Lists may be empty here, since keeping the best name would bend "
            "the curves. Rules whose intervals overlap widely cannot be told apart on this data. "
            f"The reward is that of the best trade-off rule: {settings_of(utility)}."
        )
    resources.PRECOMPUTER.start(
        partial(matched_rule, holdout, each, on, stop, utility) for stop in stops for each in rules
    )


def _misses(result: Evaluation) -> str:
    return "Expected misses" if result.error is None else "Misses"


def _table(entries: list[Entry]) -> None:
    measured = entries[0].result.error is not None
    reward = "Reward" if measured else "Expected reward"
    layout.table(
        {
            "Rule": entry.rule.title + " (cannot reach it)" * (not entry.reaches_target),
            "Set to": settings_of(entry.rule),
            "Names per list": f"{entry.result.mean_size:.2f}",
            _misses(entry.result) + " (95% interval)" * measured: with_interval(
                error_of(entry.result), entry.result.error_interval
            ),
            **({"Common / middling / rare": by_band(entry.by_frequency)} if measured else {}),
            "Empty lists": with_interval(entry.result.empty_rate, entry.result.empty_rate_interval),
            reward: f"{entry.utility.measured or 0 if measured else entry.utility.expected:.3f}",
        }
        for entry in entries
    )
