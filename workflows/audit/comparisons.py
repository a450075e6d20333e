"""Sentences and tables on a model beside people's votes, or beside another model."""

from shortlist.core.names.class_names import some_of
from shortlist.core.studies.compare import error_of, settings_of
from shortlist.workflows.audit.agreement import ALLOWED_ERROR, QUEUE_COMPARED, TwoModels, Votes
from shortlist.workflows.audit.audit import Audit
from shortlist.workflows.audit.findings import Table, group_name
from shortlist.workflows.wording.formatting import percent, with_interval


def side_by_side(audits: dict[str, Audit], false_alarms: float) -> Table:
    def column(audit: Audit) -> dict[str, str]:
        merged, gain, checked = audit.merges(), audit.gain, audit.reliability
        figures = {
            "Best name wrong": with_interval(error_of(audit.top_1), audit.top_1.error_interval)
        }
        for length in audit.lengths:
            figures[f"Names to miss {length.error:.0%}"] = (
                f"{length.adaptive:.2f}" if length.adaptive else "out of reach"
            )
        return figures | {
            "Gain from adaptive lists": (
                f"{100 * (gain.expected_gain if gain.gain is None else gain.gain):.2f} points"
            ),
            "Dispersion strength": f"{100 * sum(audit.dispersion):.2f} points",
            "Confidence off by": f"{100 * checked.ece:.1f} points" if checked else "needs labels",
            "Hardest class": some_of([summary.name for summary in audit.hardest_classes[:1]]),
            "First merge": group_name(merged[0]) if merged else "none",
            "Suspect labels": f"{len(audit.suspects(false_alarms)):,}"
            if checked
            else "needs labels",
        }

    columns = {title: column(audit) for title, audit in audits.items()}
    names = next(iter(columns.values()))
    return [
        {"Figure": name} | {title: figures[name] for title, figures in columns.items()}
        for name in names
    ]


def people(votes: Votes) -> str:
    split = votes.split
    theirs, ours = split["both"] + split["people_only"], split["both"] + split["model_only"]
    return (
        f"People are divided on {percent(theirs)} of the samples, the model on {percent(ours)}, "
        f"and both on {percent(split['both'])}."
    )


def people_basis(votes: Votes) -> str:
    basis = "Divided means that the best name has under 80%."
    if votes.correlation is None:
        return basis
    return (
        f"{basis} The rank correlation between the model’s doubt and people’s is "
        f"{votes.correlation:.2f}."
    )


def true_errors_table(votes: Votes) -> Table:
    return [
        {
            "Rule": f"{measured.rule.title} ({settings_of(measured.rule)})",
            "Names per list": f"{measured.mean_size:.2f}",
            "The model expects to miss": percent(measured.expected_error),
            "Votes left out": percent(measured.true_error),
            f"Lists that leave out over {ALLOWED_ERROR:.0%}": percent(measured.over_limit),
        }
        for measured in votes.true_errors
    ]


def two_models(pair: TwoModels) -> str:
    sentence = (
        f"The two give the same best name for {percent(float(pair.same_best_name.mean()))} of the "
        "samples"
    )
    if seen := [
        audit.dataset.name for audit in (pair.first, pair.second) if audit.looks_trained_on
    ]:
        return (
            f"{sentence}. {seen[0]} looks trained on these samples, so their errors cannot be "
            "compared."
        )
    if pair.error_difference is None:
        return f"{sentence}."
    difference, (low, high) = pair.error_difference
    if low <= 0 <= high:
        return f"{sentence}, and their errors differ by no more than chance."
    better = pair.second if difference > 0 else pair.first
    return f"{sentence}; {better.dataset.name} makes {100 * abs(difference):.1f} points less error."


def two_models_basis(pair: TwoModels) -> str:
    if not pair.first.has_labels:
        return "Without labels, neither can be called the better."
    return (
        f"Both are measured on the labels of {pair.first.dataset.name}. "
        f"{len(pair.doubted_by_both):,} samples are in the first {QUEUE_COMPARED} of both queues, "
        "with the same other name from each model: check those first."
    )


def titles_of(pair: TwoModels) -> dict[str, Audit]:
    return {
        f"1. {pair.first.dataset.name}": pair.first,
        f"2. {pair.second.dataset.name}": pair.second,
    }


def both_say(pair: TwoModels, row: int) -> str:
    """For a sample that both give one best name, each with its own probability."""
    compared = pair.rows.searchsorted([row])
    first, second = (audit.scores.take(compared) for audit in (pair.first, pair.second))
    name = first.classes[first.best[0]]
    shares = (percent(float(sample.ordered(1)[0]), 0) for sample in (first, second))
    return "Both say {}: this model with {}, the other with {}.".format(name, *shares)
