"""Name photos, as the Identify page does: a list and a verdict for each specimen."""

import argparse
import sys
from dataclasses import asdict
from pathlib import Path

from shortlist.cli import arguments as shared
from shortlist.cli import reading, rule_flags
from shortlist.cli.output import report, terminal_progress
from shortlist.core import InputError, Rule, Scores, Taxonomy
from shortlist.core.names import some_of
from shortlist.core.parameters import PARAMETERS
from shortlist.core.species import are_scientific
from shortlist.data.atomic import atomic_file
from shortlist.data.photos import find_photos
from shortlist.data.spreadsheets import csv_bytes
from shortlist.data.workspace import Workspace
from shortlist.models.hub import canonical_name
from shortlist.workflows import verdict_wording as words
from shortlist.workflows.additions import model_title
from shortlist.workflows.classifiers import load_classifier
from shortlist.workflows.determining import determinations_of
from shortlist.workflows.evidence import evidence_for
from shortlist.workflows.identify import Batch, lacks
from shortlist.workflows.rule_choice import USUAL_RULE, rule_with, stand_in_for
from shortlist.workflows.score import score_photos
from shortlist.workflows.specimen_names import specimen_names
from shortlist.workflows.specimen_records import specimen_rows, workbook
from shortlist.workflows.survey import Answers, Survey

_WRITERS = {".csv": csv_bytes, ".xlsx": workbook}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", metavar="IMAGES", type=Path, help="a folder, a zip or one photo")
    parser.add_argument(
        "--model",
        required=True,
        metavar="FOLDER",
        help="a model that you trained, or any other that the score command takes",
    )
    parser.add_argument(
        "--specimens",
        choices=("photo", "folder", "name", "all"),
        default="photo",
        help="pool the photos of each folder, those with one file name, or all; default: photo",
    )
    shared.add_checklist(parser)
    shared.add_parameter(parser, "cost")
    rule_flags.add_rule(parser)
    shared.add_scaling(parser)
    parser.add_argument("--taxonomy", metavar="FILE", help="default: the genera in the names")
    parser.add_argument(
        "--allow-empty", action="store_true", help="do not keep the best name in an empty list"
    )
    parser.add_argument("--out", type=Path, metavar="FILE", help="write a .csv or .xlsx table")
    shared.add_device(parser)
    shared.add_json(parser)
    parser.set_defaults(cost=PARAMETERS["cost"].start)


def run(arguments: argparse.Namespace) -> None:
    wanted = rule_flags.rule_named(arguments.rule or USUAL_RULE.name, arguments)
    if arguments.out:
        shared.check_output(arguments.out, arguments, *_WRITERS)
    workspace, model = Workspace.default(), canonical_name(arguments.model)
    photos, progress = find_photos(arguments.images), terminal_progress()
    classifier = load_classifier(model, arguments.device, progress)
    match = shared.checklist_for(classifier.classes, arguments)
    scored = score_photos(
        photos, classifier, progress, keep_pictures=False, cache_folder=workspace.feature_cache
    )
    progress.step("")
    scores = scored.required_scores()
    for skipped in scored.unreadable:
        print(f"Skipped {skipped}", file=sys.stderr)

    survey = Survey(
        Batch().extended(scored),
        evidence_for(workspace, model),
        specimen_names(scores.ids, arguments.specimens),
        match.step if match else None,
        arguments.scaling,
        _taxonomy(scores, arguments.taxonomy),
        apart=wanted.needs == "labels",
    )
    if survey.scaling_error:
        raise survey.scaling_error
    if arguments.scaling and survey.calibration is None:
        raise InputError("--scaling needs a model calibrated with labelled photos. Leave it out.")
    rule = _rule(wanted, survey, arguments)
    answers = survey.answer(rule, arguments.cost, keep_top=not arguments.allow_empty)

    title, unmatched = model_title(workspace, model), match.unmatched if match else []
    notes = [*words.missing_checks(survey), *answers.sets.notes]
    specimens = [_specimen(answers, specimen) for specimen in range(len(survey.rows))]
    lines = [_line(answers, specimen) for specimen in range(len(survey.rows))]
    lines += ["", words.tally(answers), words.basis(answers, title), *notes]
    if unmatched:
        lines.append(f"On the checklist, but unknown to the model: {some_of(unmatched)}.")
    if arguments.out:
        determined = determinations_of(survey, workspace.determinations.all())
        rows = specimen_rows(answers, range(len(specimens)), determined, title)
        with atomic_file(arguments.out) as file:
            file.write(_WRITERS[arguments.out.suffix.lower()](rows))
        lines.append(f"Wrote {arguments.out}.")
    figures = {
        "n": len(specimens),
        "n_photos": len(scores),
        "specimens": specimens,
        "rule": rule.name,
        "parameters": rule.parameters,
        "cost": arguments.cost,
        "basis": "expected",
        "model": model,
        "device": scored.device,
        "notes": notes,
        "unmatched_names": unmatched,
        "unreadable": [asdict(skipped) for skipped in scored.unreadable],
    }
    report(figures, lines, as_json=arguments.json)


def _taxonomy(scores: Scores, source: str | None) -> Taxonomy | None:
    if source is not None:
        return reading.taxonomy_for(scores, source)
    return Taxonomy.from_names(scores.classes) if are_scientific(scores.classes) else None


def _rule(wanted: type[Rule], survey: Survey, arguments: argparse.Namespace) -> Rule:
    """A rule that was asked for is never swapped for another. The usual one may be."""
    given = rule_flags.given(arguments)
    if missing := lacks(wanted, len(survey.photos), survey.calibration, survey.taxonomy):
        if arguments.rule or given:
            raise InputError(f"--rule {wanted.name} needs {missing}. Or choose another rule.")
        wanted = stand_in_for(wanted)
    return rule_with(wanted, given, survey.photos.n_classes, survey.taxonomy)


def _specimen(answers: Answers, specimen: int) -> dict[str, object]:
    survey = answers.survey
    return {
        "id": survey.specimens.ids[specimen],
        "photos": [survey.photos.ids[row] for row in survey.rows[specimen]],
        "best_name": survey.best_names[specimen],
        "set": answers.sets.names(specimen),
        "verdict": words.verdict_of(answers, specimen).name.lower(),
        "cautions": words.cautions(survey, specimen),
    }


def _line(answers: Answers, specimen: int) -> str:
    survey, verdict = answers.survey, words.TITLES[words.verdict_of(answers, specimen)]
    names = some_of(answers.sets.names(specimen)) or "an empty list"
    answer = f"{survey.specimens.ids[specimen]}: {names} ({verdict.lower()})."
    return " ".join([answer, *words.cautions(survey, specimen)])
