"""What refusing to answer buys."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from markupsafe import Markup

from shortlist.charts.confidence.rejection import error_against_rejection, risk_against_cost
from shortlist.core import CRITERIA, Reject, RejectCurve, evaluate_rejection, reject_curve
from shortlist.core.studies.holdout import Holdout
from shortlist.ui.cards.rendering import render
from shortlist.ui.views.parts import Control, Frame, Part, Values
from shortlist.ui.views.stops import settings_in
from shortlist.workflows.studies import refusal
from shortlist.workflows.wording.formatting import interval_note, percent, three_digits
from shortlist.workflows.wording.sentences import answers_promise, basis_note, reject_sentence

_TWICE_AS_MANY = "This view measures on half the samples, so it needs twice as many in all."
_TIES = "Fewer are rejected than allowed, because equally certain samples go together."


def _has_risk(holdout: Holdout, rule: Reject) -> bool:
    return holdout.scores.labels is not None or CRITERIA[rule.criterion].is_chance_of_error


def _kind(holdout: Holdout) -> str:
    return " (expected)" * (holdout.scores.labels is None)


def refusal_places(holdout: Holdout, rule: Reject, picks: Mapping[str, str]) -> Markup:
    """`picks` names the controls that a press on the charts of “rate” and “cost” moves."""
    return render(
        "refusal_view", kind=_kind(holdout), picks=picks, has_risk=_has_risk(holdout, rule)
    )


def refusal_part(holdout: Holdout, chosen: Reject, controls: Sequence[Control]) -> Part:
    calibration, test = refusal.rows_for(holdout, chosen)

    @cache
    def curve() -> RejectCurve:
        return reject_curve(test, chosen.criterion)

    def frame(values: Values) -> Frame:
        rule, kind = replace(chosen, **settings_in(values)), _kind(holdout)
        result = evaluate_rejection(fitted := rule.fit(calibration), test)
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
            (f"Area under the curve{kind}", three_digits(curve().auc), _about_the_area(curve())),
        ]
        if rule.cost is not None:
            risk = three_digits(error + rule.cost * result.rejection_rate)
            cells.append((f"Risk{kind}", risk, "The average cost per sample. Lower is better."))
        short = (rule.rate or 0) - result.rejection_rate if test is calibration else 0
        said = [_TIES] * (short > 1 / len(test)) + [_TWICE_AS_MANY] * bool(fitted.notes)
        promise = {"warnings" if fitted.notes else "notes": answers_promise(fitted)}
        basis = basis_note(result.basis, result.n_labelled, result.selective_error_interval)

        # The curves count labelled samples only, so the point on them does too.
        rate = result.rejection_rate if kind else float(fitted.predict(test)[test.labelled].mean())
        charts = {"errors": error_against_rejection(curve(), (rate, error))}
        if _has_risk(holdout, rule):
            now = None if rule.cost is None else (rule.cost, error + rule.cost * rate)
            risks, never = refusal.risk_by_cost(holdout, rule.criterion)
            charts["risk"] = risk_against_cost(refusal.COSTS, risks, never, now)
        slots = {
            "headline": render("headline", sentence=reject_sentence(result), basis=basis),
            "figures": render("figures", cells=cells),
            "notes": render("remarks", plain=said, **promise),
        }
        return Frame(slots, {name: chart.drawing() for name, chart in charts.items()})

    return Part("refusal", controls, frame)


def _about_the_area(curve: RejectCurve) -> str:
    return (
        "The share answered and wrong, averaged over every rejection rate. Lower is better. "
        f"The best possible is {three_digits(curve.best_auc)}, and rejecting at random gives "
        f"{three_digits(curve.chance_auc)}."
    )
