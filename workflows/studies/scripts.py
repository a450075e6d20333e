"""Short Python scripts that give a page's figures from the public library."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from shortlist import core
from shortlist.core import FittedRule, Holdout, Reject, Rule, Scores
from shortlist.core.studies.holdout import Outcome
from shortlist.data.dataset import Dataset
from shortlist.workflows.studies.new_batch import NewBatch

_ERROR = 'print(f"Misses: {result.%s:.2%%}, with {result.mean_size:.2f} names per list")'


@dataclass(frozen=True)
class Script:
    lines: Sequence[str]
    scores: Mapping[str, Scores]
    """Those that it reads, by file name."""
    rule: FittedRule | None = None
    """The one that it reads from rule.json."""
    taken_from: Sequence[Scores] = ()
    """The wholes, where a file has only some of their rows."""

    @property
    def text(self) -> str:
        body = "\n".join(self.lines)
        called = set(re.findall(r"(?<![\w.])(\w+)[(.]", body))
        imports = ["from pathlib import Path\n"] * ("Path" in called)
        imports += [f"import shortlist{'.charts' * ('.charts.' in body)}"] * ("shortlist" in called)
        if engine := [name for name in core.__all__ if name in called]:
            imports.append(f"from shortlist.core import {', '.join(engine)}")
        return "\n".join([*imports, "from shortlist.data import read_scores", "", body, ""])


_READ = 'scores = read_scores("scores.npz")'
_LOAD = 'FittedRule.from_json(Path("rule.json").read_text())'


def _code(rule: Rule) -> str:
    settings = rule.parameters | ({"cut_by": rule.cut_by} if rule.cut_by else {})
    return f"{type(rule).__name__}({', '.join(f'{k}={v!r}' for k, v in settings.items())})"


def _split(holdout: Holdout) -> str:
    return f"holdout = Holdout(scores{f', {holdout.scaling!r}' if holdout.scaling else ''})"


def _printing(scores: Scores) -> str:
    return _ERROR % ("error" if scores.labelled.any() else "expected_error")


def _choosing(rule: Rule) -> str:
    return (
        f"rule = {_LOAD}.rule  # With its taxonomy." if rule.taxonomic else f"rule = {_code(rule)}"
    )


def of_lists(dataset: Dataset, holdout: Holdout, outcome: Outcome, *, keep_top: bool) -> Script:
    rule, rows = outcome.fitted.rule, "scores" if outcome.measured_rows is None else "test"
    lines = [
        _READ,
        _split(holdout),
        _choosing(rule),
        f"sets = rule.fit(holdout.calibration).predict(holdout.{rows})" + ".keep_top()" * keep_top,
        "result = evaluate(sets)",
        _printing(dataset.scores),
    ]
    if dataset.scores.columns:
        lines += ["for name in scores.columns:", "    print(by_value(sets, name).to_frame())"]
    return Script(lines, {"scores.npz": dataset.scores}, outcome.fitted if rule.taxonomic else None)


def of_saved_rule(dataset: Dataset, saved: FittedRule, *, keep_top: bool) -> Script:
    lines = [
        _READ,
        f"fitted = {_LOAD}",
        "# It is measured on the samples that it was not fitted on.",
        f"result = Holdout(scores).apply_saved(fitted, keep_top={keep_top}).evaluation",
        _printing(dataset.scores),
    ]
    return Script(lines, {"scores.npz": dataset.scores}, saved)


def of_batch(
    batch: NewBatch, outcome: Outcome, *, adapted: bool, keep_top: bool, counted: bool = False
) -> Script:
    files, lines = {"batch.npz": batch.as_given.original}, ['batch = read_scores("batch.npz")']
    if batch.saved is None:
        holdout = batch.holdout
        part = "scores" if batch.calibration is holdout.scores else "calibration"
        files["scores.npz"] = holdout.scores.original
        lines += [_READ, _split(holdout), f"calibration = holdout.{part}"]
    else:
        lines += [f"fitted = {_LOAD}"]
        if adapted or counted:
            files["calibration.npz"] = batch.calibration.original
            lines += ['calibration = fitted.predict(read_scores("calibration.npz")).scores']
    if batch.saved and not adapted:
        lines += [f"result = Holdout(batch).apply_saved(fitted, keep_top={keep_top}).evaluation"]
    else:
        fitting = "rule.fit(calibration).predict(batch)"
        sets = "adapt(rule, calibration, batch).sets" if adapted else fitting
        lines += [_choosing(outcome.fitted.rule), f"sets = {sets}" + ".keep_top()" * keep_top]
        lines += ["result = evaluate(sets)"]
    lines += [_printing(batch.scores)]
    if counted:
        lines += ["for count in count_classes(calibration, batch):", "    print(count)"]
    rule = batch.saved or (outcome.fitted if outcome.fitted.rule.taxonomic else None)
    return Script(lines, files, rule, [batch.holdout.scores, *filter(None, [batch.source])])


def of_rules(dataset: Dataset, holdout: Holdout, rules: Sequence[Rule]) -> Script:
    lines = [
        _READ,
        _split(holdout),
        *("rules = [", *(f"    {_code(rule)}," for rule in rules), "]"),
        "for rule in rules:",
        "    result = evaluate(rule.fit(holdout.calibration).predict(holdout.test))",
        "    print(rule.title)",
        f"    {_printing(dataset.scores)}",
    ]
    return Script(lines, {"scores.npz": dataset.scores})


def of_models(
    models: Sequence[Dataset], rule: Rule, scaling: str | None, *, keep_top: bool
) -> Script:
    files = {f"model-{number}.npz": each.scores for number, each in enumerate(models, start=1)}
    lines = [
        f"for file in {list(files)}:",
        f"    holdout = Holdout(read_scores(file), {scaling!r})",
        f"    result = holdout.apply({_code(rule)}, keep_top={keep_top}).evaluation",
        f"    {_printing(models[0].scores)}",
    ]
    return Script(lines, files)


def of_gain(dataset: Dataset, k: int) -> Script:
    kind = "expected_" * (dataset.scores.labels is None)
    lines = [
        _READ,
        f"gain = adaptive_gain(scores, {k})",
        f'print(f"Top-{k} misses {{gain.{kind}top_k_error:.2%}}")',
        f'print(f"Average-{k} misses {{gain.{kind}average_k_error:.2%}}")',
        f"print(dispersion(scores, {k}))",
        f'shortlist.charts.gain_chart(scores, {k}).save("gain.svg")',
    ]
    return Script(lines, {"scores.npz": dataset.scores})


def _as_the_rule_takes_them(holdout: Holdout, saved: FittedRule | None) -> list[str]:
    scaled = f"scores = {_LOAD}.predict(scores).scores  # After its scaling."
    return [_READ, *[scaled] * bool(saved), _split(holdout)]


def of_criteria(
    dataset: Dataset, holdout: Holdout, criteria: Sequence[str], saved: FittedRule | None
) -> Script:
    rows = "test" if holdout.is_self_scaled else "scores"
    lines = [
        *_as_the_rule_takes_them(holdout, saved),
        f"for criterion in {list(criteria)}:",
        f'    print(f"{{criterion}}: {{reject_curve(holdout.{rows}, criterion).auc:#.3g}}")',
    ]
    return Script(lines, {"scores.npz": dataset.scores}, saved)


def of_rejection(
    dataset: Dataset, holdout: Holdout, rule: Reject, saved: FittedRule | None
) -> Script:
    settings = {key: value for key, value in vars(rule).items() if value != getattr(Reject, key)}
    is_split = holdout.is_self_scaled or rule.needs_labels
    fit, test = ("calibration", "test") if is_split else ("scores", "scores")
    kind = "expected_" * (holdout.scores.labels is None)
    lines = [
        *_as_the_rule_takes_them(holdout, saved),
        f"rule = Reject({', '.join(f'{key}={value!r}' for key, value in settings.items())})",
        f"result = evaluate_rejection(rule.fit(holdout.{fit}), holdout.{test})",
        'print(f"Rejected: {result.rejection_rate:.2%}")',
        f'print(f"Answered and wrong: {{result.{kind}error:.2%}}")',
    ]
    return Script(lines, {"scores.npz": dataset.scores}, saved)


def of_calibration(dataset: Dataset, holdout: Holdout) -> Script:
    lines = [
        _READ,
        f"holdout = Holdout(scores, {holdout.scaling or 'temperature'!r})",
        'print(f"Gap as given: {reliability(holdout.test.original).ece:.2%}")',
        'print(f"Gap after scaling: {reliability(holdout.test).ece:.2%}")',
    ]
    return Script(lines, {"scores.npz": dataset.scores})


def of_audit(dataset: Dataset, false_alarms: float) -> Script:
    lines = [
        _READ,
        "# For your decisions too, download them and give them as `reviews`.",
        f"print(shortlist.audit(scores, false_alarms={false_alarms}))",
    ]
    return Script(lines, {"scores.npz": dataset.scores})
