"""Results in plain sentences, for the pages and the command line alike."""

from collections.abc import Mapping, Sequence

from shortlist.core import (
    Evaluation,
    FittedReject,
    Gain,
    Group,
    Regrouping,
    RejectEvaluation,
    Rule,
    Scaling,
    Scores,
    Sets,
    shortfalls,
)
from shortlist.core.measures.evaluation import Basis
from shortlist.core.numerics.intervals import Interval
from shortlist.core.scores.scores import Step
from shortlist.core.studies.calibrate import CalibrationCheck
from shortlist.core.studies.compare import Entry, dial_of, error_of, promised_error, settings_of
from shortlist.workflows.wording.formatting import counted, percent

_SHORTFALLS_NAMED = 2


def describe(rule: Rule, steps: Sequence[Step] = (), *, settings: bool = True) -> str:
    text = f"{rule.title} ({settings_of(rule)})" if settings else rule.title
    more = [describe_steps(steps), f"a cut for each {rule.cut_by}" * bool(rule.cut_by)]
    return f"{text}, with {' and '.join(filter(None, more))}" if any(more) else text


def shortfall_sentences(rule: Rule, sets: Sets) -> list[str]:
    """A column with a cut for each value keeps its promise, and its cuts differ by chance."""
    promised = promised_error(rule)
    found = [
        it for it in shortfalls(sets, promised) if it.column.casefold() != rule.cut_by.casefold()
    ]
    short = "" if promised is None else f" falls short of the {promised * 100:g}% asked for: it"
    sentences = [
        f"{each.column} “{each.value}”{short} misses {percent(each.error)} of "
        f"{counted(each.n_labelled, 'sample')}, against {percent(each.error_elsewhere)} elsewhere."
        for each in found[:_SHORTFALLS_NAMED]
    ]
    more = f" So do {len(found) - len(sentences):,} more." * (len(found) > len(sentences))
    return [f"By more than chance, {' And '.join(sentences)}{more}"] * bool(found)


def describe_steps(steps: Sequence[Step]) -> str:
    def in_words(step: Step) -> str:
        if isinstance(step, Regrouping):
            return f"{len(step.classes):,} classes brought down to {len(step.names):,}"
        return f"{step.method} scaling" if isinstance(step, Scaling) else "pooled photos"

    return " and ".join(map(in_words, steps))


def basis_note(basis: Basis, n_labelled: int, interval: Interval | None = None) -> str:
    if basis == "expected":
        return "Expected by the model, not measured: there are no labels to check it against."
    note = f"Measured on {counted(n_labelled, 'labelled sample')}"
    if basis == "in_sample":
        note += ", including ones that set the cut"
    else:
        note += " that played no part in setting the cut"
    if interval is not None:
        note += f" (95% interval {percent(interval[0])} to {percent(interval[1])})"
    return note + "."


def sets_sentence(result: Evaluation) -> str:
    lists = f"Lists hold {counted(result.mean_size, 'name')} on average"
    if result.error is None:
        missed = percent(result.expected_error)
        return f"{lists}, and the model expects them to miss the right one {missed} of the time."
    return f"{lists}, and miss the right one {percent(result.error)} of the time."


def gain_sentence(gain: Gain, *, exact: bool = False) -> str:
    """`exact` says that the probabilities are true, so that expected errors need no hedge."""
    opening = f"With {counted(gain.mean_size, 'name')} per sample on average,"
    fixed = f"a fixed top-{gain.k} list"
    average, top = gain.expected_average_k_error, gain.expected_top_k_error
    if not exact:
        if gain.average_k_error is None or gain.top_k_error is None:
            return (
                f"{opening} the model expects to miss the right one {percent(average)} of the "
                f"time; with {fixed}, {percent(top)}."
            )
        average, top = gain.average_k_error, gain.top_k_error
    return (
        f"{opening} the right one is missed {percent(average)} of the time; {fixed} misses "
        f"{percent(top)}."
    )


def gain_basis(gain: Gain, n_labelled: int, *, exact: bool = False) -> str:
    if exact:
        return "Exact: this example’s true probabilities are known."
    if gain.gain is None or gain.gain_interval is None:
        return basis_note(gain.basis, 0)
    low, high = (100 * end for end in gain.gain_interval)
    return (
        f"Measured on all {counted(n_labelled, 'labelled sample')}. "
        f"The gain is {100 * gain.gain:z.1f} points (95% interval {low:z.1f} to {high:z.1f})."
    )


def gain_verdict(gain: Gain, *, exact: bool = False) -> str:
    """Whether adaptive lists are worth it here, from the share of misses that they avoid."""
    measured = not exact and gain.top_k_error is not None
    top = (gain.top_k_error if measured else gain.expected_top_k_error) or 0
    saved = (gain.gain if measured else gain.expected_gain) or 0
    misses = "the misses" if measured or exact else "the misses that the model expects"
    if saved < -1e-12:
        return (
            f"Top-{gain.k} did better on these labels. That happens by chance, or when the model "
            "gives the right name too low a probability."
        )
    if top < 1e-9:
        return f"Keep top-{gain.k}: it already misses nothing, so there is nothing to gain."
    if saved / top < 0.005:
        return f"Keep top-{gain.k}: letting lists vary in length avoids none of {misses}."
    avoided = f"avoid {percent(saved / top, 0)} of {misses} of top-{gain.k}"
    if not (measured or exact):
        avoided = f"avoid {percent(saved / top, 0)} of top-{gain.k}’s misses, the model expects"
    if measured and gain.gain_interval is not None and gain.gain_interval[0] <= 0:
        return f"Adaptive lists {avoided} here, but on so few misses that could be chance."
    if saved / top < 0.15:
        return f"Adaptive lists help only a little here: they {avoided}."
    return f"Adaptive lists pay off here: for no more reading, they {avoided}."


def reject_sentence(result: RejectEvaluation) -> str:
    if result.expected_selective_error is None:
        return "Every sample is rejected, so nothing is answered."
    opening = f"Rejecting {percent(result.rejection_rate)} of the samples"
    if result.selective_error is None:
        return (
            f"{opening}, the model expects {percent(result.expected_selective_error)} of the "
            "remaining answers to be wrong."
        )
    return (
        f"{opening} leaves {percent(result.selective_error)} of the answers wrong; answering "
        f"every sample gets {percent(result.top_1_error)} wrong."
    )


def answers_promise(fitted: FittedReject) -> list[str]:
    """The promise or, if it leaves nothing to answer, why. Empty at a cost or a rate."""
    error, confidence = fitted.rule.selective_error, fitted.rule.confidence
    if fitted.notes or error is None or confidence is None:
        return list(fitted.notes)
    return [
        f"Of the samples answered, at most {error * 100:g}% are wrong, with "
        f"{confidence * 100:g}% confidence, if they are like the calibration samples."
    ]


def guarantee_notes(rule: Rule, sets: Sets, *, approximate: bool = False) -> list[str]:
    if rule.family != "guarantee" or (sets.scores.cut_short and sets.notes):
        return []
    kind = "Approximate guarantee" if approximate else "Guaranteed"
    return [
        f"{kind}: new samples like the calibration ones are missed at most "
        f"{rule.parameters['mean_error'] * 100:g}% of the time, on average. One test set can come "
        "out somewhat above that."
    ]


def promise_sentence(rule: Rule, result: Evaluation) -> str:
    dial = dial_of(rule)
    asked, missed = rule.parameters[dial], percent(result.error)
    if dial in ("k", "mean_size"):
        return (
            f"{rule.title} was asked for {counted(asked, 'name')} per list, and gave "
            f"{result.mean_size:.3g}. It promises nothing about misses, and missed {missed}."
        )
    if dial not in ("error", "mean_error") or result.error is None or not result.error_interval:
        return f"{rule.title} promises neither a length nor an error. {sets_sentence(result)}"
    verdict = "more, by too much to put down to the test samples alone"
    if result.error <= asked:
        verdict = "it kept its promise"
    elif result.error_interval[0] <= asked:
        verdict = "more, but within what chance explains"
    return f"{rule.title} was allowed to miss {asked * 100:g}%, and missed {missed}: {verdict}."


def by_band(groups: Sequence[Group]) -> str:
    return " / ".join("–" if group.error is None else percent(group.error) for group in groups)


def comparison_sentence(entries: Sequence[Entry], on: str, target: float) -> str:
    """The best of some matched rules, against the plain top-K list."""
    best, top = entries[0], next(entry for entry in entries if entry.rule.name == "top-k")
    if not best.reaches_target:
        return "No rule can meet that target on this dataset."
    by_model = "" if best.result.error is not None else ", the model expects"
    if on == "mean_size":
        fixed = f"; a fixed top-K list misses {percent(error_of(top.result))}"
        return (
            f"With {counted(target, 'name')} per list on average, the best rules miss "
            f"{percent(error_of(best.result))}{fixed * top.reaches_target}{by_model}."
        )
    return (
        f"To miss at most {target * 100:g}%, the best rules need "
        f"{counted(best.result.mean_size, 'name')} per list on average; a fixed top-K list "
        f"needs {top.result.mean_size:g}{by_model}."
    )


def ranking_sentence(ranks: Mapping[str, int]) -> str:
    """
    >>> ranking_sentence({"Confidence": 1, "Margin": 1, "Entropy": 3})
    'Best at picking out the wrong answers here: Confidence and Margin, which tie. Worst: Entropy.'
    """
    if (last := max(ranks.values())) == 1:
        return "No measure of doubt is better than another here: they all tie."

    def at(place: int) -> str:
        *others, final = (name for name, rank in ranks.items() if rank == place)
        return f"{', '.join(others)} and {final}, which tie" if others else final

    return f"Best at picking out the wrong answers here: {at(1)}. Worst: {at(last)}."


def calibration_sentence(check: CalibrationCheck) -> str:
    return (
        f"The model’s confidence is off by {100 * check.before.ece:.1f} points on average; once "
        f"corrected, by {100 * check.after.ece:.1f}."
    )


def correction_note(check: CalibrationCheck) -> str:
    scaling = check.scaling
    if scaling.method != "temperature":
        return f"The correction is {scaling.method} scaling, which adjusts each class."
    return (
        f"The correction is one number, a temperature of {scaling.temperature:.2f}. Above 1 it "
        "makes the model less sure, and below 1 more sure."
    )


def reading_sentence(scores: Scores) -> str:
    sentence = (
        f"{counted(len(scores), 'sample')} of {counted(scores.n_classes, 'class')}, "
        f"{int(scores.labelled.sum()):,} with a label."
    )
    if scores.cut_short:
        unlisted = percent(float(scores.unlisted.mean()))
        return f"{sentence} The lists are cut short: on average {unlisted} is left unlisted."
    return (
        f"{sentence} It is an ensemble of {scores.n_members}." if scores.n_members > 1 else sentence
    )


def everyday_title(rule: Rule | type[Rule]) -> str:
    """A rule's title without the abbreviation by which researchers know it."""
    return rule.title.partition(" (")[0]
