"""Photos on disk to answers in one call, for the identify command and the library."""

from dataclasses import dataclass
from pathlib import Path

from shortlist.core import LAC, InputError, Rule, Taxonomy
from shortlist.core.field.adaptation import check_adaptable
from shortlist.core.names.species import are_scientific
from shortlist.data.botany.checklist_files import read_checklist
from shortlist.data.photos.finding import find_photos
from shortlist.data.source import Source
from shortlist.data.store.atomic import write_as
from shortlist.data.store.workspace import Workspace
from shortlist.data.tables.spreadsheets import csv_bytes
from shortlist.models.hub import canonical_name
from shortlist.workflows.catalogue.new_models import model_title
from shortlist.workflows.fitting.checklists import match_checklist
from shortlist.workflows.fitting.rule_choice import USUAL_RULE, lacks, rule_with, stand_in_for
from shortlist.workflows.identify import verdict_wording as words
from shortlist.workflows.identify.darwin_core import Row
from shortlist.workflows.identify.determining import determinations_of
from shortlist.workflows.identify.identification import Answers, Identification
from shortlist.workflows.identify.kingdoms import plants_among
from shortlist.workflows.identify.known_photos import known_photos_of
from shortlist.workflows.identify.specimen_names import specimen_names
from shortlist.workflows.identify.specimen_records import specimen_rows, workbook
from shortlist.workflows.photos.classifiers import load_classifier
from shortlist.workflows.photos.scoring import score_photos
from shortlist.workflows.runtime.progress import SILENT, Progress
from shortlist.workflows.studies.taxonomies import taxonomy_named
from shortlist.workflows.wording.batches import shift_warning

GROUPINGS = ("photo", "folder", "name", "all")
WRITERS = {".csv": csv_bytes, ".xlsx": workbook}


@dataclass(frozen=True, eq=False)
class Named:
    workspace: Workspace
    model: str
    answers: Answers
    unmatched_names: list[str]
    """On the checklist, but unknown to the model."""
    checklist_notices: list[str]

    @property
    def title(self) -> str:
        return model_title(self.workspace, self.model)

    @property
    def notes(self) -> list[str]:
        identification = self.answers.identification
        remedy = f"{words.RECALIBRATE}."
        if not identification.why_not_adapt:
            remedy += " Or adapt to this batch."
        return [
            *self.checklist_notices,
            *words.missing_checks(identification),
            *(words.adapted_notes(identification) or shift_warning(identification.shift, remedy)),
            *self.answers.sets.notes,
        ]

    def rows(self) -> list[Row]:
        saved = self.workspace.determinations.all()
        determined = determinations_of(self.answers.identification, saved)
        return specimen_rows(self.answers, range(len(self.answers.sets)), determined, self.title)

    def save(self, path: Path) -> None:
        write_as(path, WRITERS, self.rows())


def identify_photos(
    workspace: Workspace,
    images: Path,
    model: str,
    progress: Progress = SILENT,
    *,
    rule: Rule | None,
    cost: float,
    wariness: float,
    grouping: str,
    checklist: Path | None,
    scaling: str | None,
    taxonomy: str | None,
    keep_top: bool,
    adapt: bool,
    plants_only: bool,
    device: str,
) -> Named:
    """A rule that was asked for is never swapped for another. The usual one may be."""
    if grouping not in GROUPINGS:
        raise InputError(f"Specimens are by {', '.join(GROUPINGS)}, not “{grouping}”. Choose one.")
    if adapt:
        check_adaptable(rule := rule or rule_with(LAC, {}, 0))
    photos, model = find_photos(images), canonical_name(model)
    classifier = load_classifier(model, device, progress)
    if plants_only and not plants_among(classifier.classes):
        raise InputError(
            "Only a model with iNat21’s classes can keep to plants. Give a checklist instead."
        )
    listed = checklist and read_checklist(Source.at(checklist))
    match = listed and match_checklist(classifier.classes, listed.names)
    cache = workspace.feature_cache
    scored = score_photos(photos, classifier, progress, keep_pictures=False, cache_folder=cache)
    scores, kind = scored.required_scores(), type(rule) if rule else USUAL_RULE

    tree: Taxonomy | None = getattr(rule, "taxonomy", None)
    if taxonomy is not None:
        tree = taxonomy_named(taxonomy, scores)
    elif tree is None and are_scientific(scores.classes):
        tree = Taxonomy.from_names(scores.classes)
    identification = Identification(
        scored,
        known_photos_of(workspace, model),
        specimen_names(scores.ids, grouping),
        match.step if match else None,
        scaling,
        tree,
        apart=kind.needs == "labels",
        adapt=adapt,
        plants_only=plants_only,
    )
    if adapt and identification.why_not_adapt:
        raise InputError(identification.why_not_adapt)
    if identification.scaling_error:
        raise identification.scaling_error
    if scaling and identification.calibration is None:
        raise InputError("Scaling needs a model calibrated with labelled photos. Leave it out.")
    if missing := lacks(kind, len(scores), identification.calibration, tree):
        if rule is not None:
            raise InputError(f"The {kind.name} rule needs {missing}. Or choose another rule.")
        kind = stand_in_for(kind)
    settings, n_classes = rule.parameters if rule else {}, identification.photos.n_classes
    rule = rule_with(kind, settings, n_classes, identification.taxonomy)
    answers = identification.answer(rule, cost, wariness, keep_top=keep_top)
    return Named(
        workspace,
        model,
        answers,
        match.unmatched if match else [],
        listed.notices if listed else [],
    )
