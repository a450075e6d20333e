"""A rule's lists: what they achieve, and the cut on each card."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from shortlist.core import Reject, Rule, Scores, Sets, Taxonomy
from shortlist.core.numerics.arrays import Bools, Ints
from shortlist.core.numerics.intervals import share_interval
from shortlist.core.scores.scores import Step
from shortlist.core.studies.holdout import Holdout, Outcome
from shortlist.ui.cards.rendering import render
from shortlist.ui.cards.sample_cards import PictureOf, card_html
from shortlist.ui.views.parts import Control, Frame, Part, Values
from shortlist.ui.views.stops import rule_at
from shortlist.workflows.wording.formatting import interval_note, percent
from shortlist.workflows.wording.sentences import (
    basis_note,
    describe,
    guarantee_notes,
    sets_sentence,
    shortfall_sentences,
)


class Outcomes:
    """A rule's outcome at any stop of its sliders. Without any, it is always the one given."""

    def __init__(
        self, now: Outcome, holdout: Holdout, dials: Sequence[Control], keep_top: bool = True
    ) -> None:
        self.now, self.dials = now, dials
        # Several parts ask for each stop, one soon after another.
        self._under = lru_cache(maxsize=3)(partial(holdout.apply, keep_top=keep_top))

    def at(self, values: Values) -> Outcome:
        if all(values[dial.name] == dial.value for dial in self.dials):
            return self.now
        return self._under(rule_at(self.now.fitted.rule, values))

    def lists(self, cost: Control | None = None, taxonomy: Taxonomy | None = None) -> "Lists":
        lists = Lists(lambda values: self.at(values).sets, self.dials, taxonomy=taxonomy)
        return lists.at_cost(self.now.sets.scores, cost) if cost else lists


@dataclass(frozen=True, eq=False)
class Lists:
    """What the cards show at any stop of some controls."""

    sets_at: Callable[[Values], Sets]
    controls: Sequence[Control] = ()
    rejected_at: Callable[[Values], Bools] | None = None
    taxonomy: Taxonomy | None = None

    def at_cost(self, scores: Scores, cost: Control) -> "Lists":
        rejected_at = partial(_rejected, scores)
        return replace(self, controls=[*self.controls, cost], rejected_at=rejected_at)


def _rejected(scores: Scores, values: Values) -> Bools:
    return Reject(cost=float(values["cost"])).fit().predict(scores)


def rule_part(rule: Rule, dials: Sequence[Control], steps: Sequence[Step]) -> Part:
    def frame(values: Values) -> Frame:
        sentence = f"Your rule: {describe(rule_at(rule, values), steps)}."
        return Frame({"name": render("remarks", plain=[sentence])})

    return Part("rule", dials, frame)


def summary_part(outcomes: Outcomes, *, is_adapted: bool = False) -> Part:
    from shortlist.charts.lists.sizes import size_histogram  # Home starts sooner without Altair.

    def frame(values: Values) -> Frame:
        outcome = outcomes.at(values)
        rule = outcome.fitted.rule
        result, sets = outcome.evaluation, outcome.sets
        basis = basis_note(result.basis, result.n_labelled, result.error_interval)
        expected = "What the misses would be if the model’s probabilities were true."
        figures = [
            ("Expected misses", percent(result.expected_error), expected),
            ("Longest list", f"{sets.sizes.max():,}", "Among all samples."),
        ]
        empty = f"{percent(result.empty_rate)} of the lists are empty: no name passed the cut."
        said = [empty] * bool(result.empty_rate) + guarantee_notes(rule, sets) * (not is_adapted)
        short = shortfall_sentences(rule, outcome.measured_sets) if sets.scores.columns else []
        slots = {
            "headline": render("headline", sentence=sets_sentence(result), basis=basis),
            "figures": render("figures", cells=figures),
            "notes": render("remarks", plain=said, notes=sets.notes, warnings=short),
        }
        return Frame(slots, {"sizes": size_histogram(sets.sizes, type(rule)).drawing()})

    return Part("lists", outcomes.dials, frame)


def rejected_part(scores: Scores, rows: Ints | slice, cost: Control) -> Part:
    def frame(values: Values) -> Frame:
        rejected = _rejected(scores, values)[rows]
        note = f"At this rejection cost.{interval_note(share_interval(rejected))}"
        figure = "Rejected", percent(float(rejected.mean())), note
        return Frame({"figures": render("figures", cells=[figure])})

    return Part("rejected", [cost], frame)


def cards_part(
    lists: Lists, rows: Sequence[int], picture_of: PictureOf, *, large: bool = False
) -> Part:
    cards: dict[tuple[int, bytes, bool | None], str] = {}

    def frame(values: Values) -> Frame:
        sets, slots = lists.sets_at(values), {}
        refusal = lists.rejected_at(values) if lists.rejected_at else None
        for row in rows:
            rejected = None if refusal is None else bool(refusal[row])
            if (key := (row, sets[row].tobytes(), rejected)) not in cards:
                cards[key] = card_html(
                    sets,
                    row,
                    picture_of(row),
                    rejected=rejected,
                    large=large,
                    taxonomy=lists.taxonomy,
                )
            slots[str(row)] = cards[key]
        return Frame(slots)

    return Part("cards", lists.controls, frame, basis=tuple(rows))


def easy_to_hard(scores: Scores, n_rows: int) -> list[int]:
    """Most are from the doubtful end, where the sliders make a difference."""
    surest_first = np.argsort(-scores.ordered(1), kind="stable")
    places = (1 - np.geomspace(0.8, 0.015, n_rows)) * len(scores)
    return [*dict.fromkeys(surest_first[places.astype(int)].tolist())]
