"""Refuse the least certain samples, at a cost, at a rate, or to keep a promise on the answers."""

import argparse
from dataclasses import asdict, fields

from shortlist.cli import arguments as shared
from shortlist.cli import reading
from shortlist.cli.output import report
from shortlist.core import CRITERIA, Reject, check_shift, evaluate_rejection, split_entropy
from shortlist.core.steps.ensembles import SPLIT_CAVEAT
from shortlist.workflows.studies.refusal import ranked_criteria
from shortlist.workflows.wording.batches import shift_warning
from shortlist.workflows.wording.formatting import percent
from shortlist.workflows.wording.json_figures import scaling_figures, shift_figures
from shortlist.workflows.wording.sentences import answers_promise, basis_note, reject_sentence


def add_arguments(parser: argparse.ArgumentParser) -> None:
    reading.add_input(parser)
    parser.add_argument(
        "--criterion", choices=CRITERIA, default="confidence", help="how doubt is measured"
    )
    limit = parser.add_mutually_exclusive_group(required=True)
    shared.add_parameter(limit, "cost")
    shared.add_parameter(limit, "rate")
    shared.add_parameter(limit, "selective_error")
    shared.add_parameter(parser, "confidence")
    reading.add_calibration(parser)
    shared.add_scaling(parser)
    shared.add_json(parser)


def run(arguments: argparse.Namespace) -> None:
    rule = Reject(**{each.name: getattr(arguments, each.name) for each in fields(Reject)})
    scores = reading.input_scores(arguments)
    calibration = reading.calibration_scores(arguments, otherwise=scores)
    fitted = rule.fit(calibration, scaling=arguments.scaling)
    scores = scores.through(fitted.steps)
    result = evaluate_rejection(fitted, scores)
    shift = None
    if arguments.calibration:
        shift = fitted.check_shift(scores) or check_shift(calibration, scores)
    lines = [
        reject_sentence(result),
        basis_note(result.basis, result.n_labelled, result.selective_error_interval),
        *answers_promise(fitted),
        *shift_warning(shift),
    ]
    if result.error is not None:
        lines.append(f"Answered and wrong: {percent(result.error, 2)} of all samples")
        lines.append(f"Area under error against rejection rate: {result.auc:.6f}")
    if result.risk is not None:
        lines.append(f"Risk (error + cost x rejection rate): {result.risk:.6f}")
    figures = asdict(rule) | scaling_figures(fitted.steps) | asdict(result) | shift_figures(shift)
    figures |= {"promised_selective_error": rule.selective_error, "notes": fitted.notes}
    figures |= {"auc_by_criterion": None, "ambiguity": None, "model_uncertainty": None}
    if scores.labels is not None:
        areas = {name: curve.auc for name, curve in ranked_criteria(scores).items()}
        figures["auc_by_criterion"] = areas
        lines.append("Area by criterion: " + ", ".join(f"{n} {a:.5f}" for n, a in areas.items()))
    if scores.unscaled.n_members > 1:
        parts = split_entropy(scores)
        ambiguity, disagreement = (
            float(parts.ambiguity.mean()),
            float(parts.model_uncertainty.mean()),
        )
        figures |= {"ambiguity": ambiguity, "model_uncertainty": disagreement}
        lines.append(
            f"Mean entropy in nats: {ambiguity:.4f} ambiguity, "
            f"{disagreement:.4f} model uncertainty."
        )
        lines.append(SPLIT_CAVEAT)
    report(figures, lines, as_json=arguments.json)
