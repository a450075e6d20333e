"""Photos on disk to answers in one call, for the identify command and the library."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from shortlist.core import LAC, InputError, Rule, Taxonomy
from shortlist.core.field.adaptation import check_adaptable
from shortlist.core.names.species import are_scientific
from shortlist.data.botany.checklist_files import read_checklist
from shortlist.data.metadata.reading import whereabouts_of
from shortlist.data.photos.finding import find_photos
from shortlist.data.records.migration import open_records
from shortlist.data.records.survey_tables import SurveyPhoto
from shortlist.data.source import Source
from shortlist.data.store.atomic import write_as
from shortlist.data.store.workspace import Workspace
from shortlist.models.hub import canonical_name
from shortlist.workflows.fitting.checklists import match_checklist
from shortlist.workflows.fitting.rule_choice import USUAL_RULE, lacks, rule_with, stand_in_for
from shortlist.workflows.identify import verdict_wording as words
from shortlist.workflows.identify.answers import Answers
from shortlist.workflows.identify.identification import Identification
from shortlist.workflows.identify.kingdoms import plants_among
from shortlist.workflows.identify.known_photos import known_photos_of
from shortlist.workflows.identify.suggestions import answered, records_of
from shortlist.workflows.photos.classifiers import load_classifier, model_title
from shortlist.workflows.photos.scoring import score_photos
from shortlist.workflows.photos.specimen_names import specimen_names
from shortlist.workflows.records.common_names import CommonNames
from shortlist.workflows.records.files import records_csv, workbook
from shortlist.workflows.records.higher_taxa import ByGenus
from shortlist.workflows.records.record import Record
from shortlist.workflows.records.withholding import Withholding
from shortlist.workflows.runtime.progress import SILENT, Progress
from shortlist.workflows.studies.taxonomies import taxonomy_named
from shortlist.workflows.wording.batches import shift_warning

GROUPINGS = ("photo", "folder", "name", "all")
WRITERS = {".csv": records_csv, ".xlsx": workbook}


@dataclass(frozen=True, eq=False)
class IdentifiedFiles:
    workspace: Workspace
    model: str
    answers: Answers
    unmatched_names: list[str]
    """On the checklist, but unknown to the model."""
    checklist_notices: list[str]
    common_names: CommonNames
    higher_taxa: ByGenus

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

    @cached_property
    def records(self) -> list[Record]:
        """A record of each specimen, with any name that the workspace has for its photos."""
        identification = self.answers.identification
        photos = [
            SurveyPhoto(photo.digest, 0, photo.name, "", 0, whereabouts_of(photo))
            for photo in identification.batch.photos
        ]
        facts = open_records(self.workspace).log.facts("", (photo.digest for photo in photos))
        records, title = records_of(identification, photos, facts, self.common_names), self.title
        return [answered(records, self.answers, at, title) for at in range(len(records))]

    def save(self, path: Path) -> None:
        withholding = Withholding(open_records(self.workspace))
        write_as(path, WRITERS, withholding.release(self.records, higher_taxa=self.higher_taxa))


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
) -> IdentifiedFiles:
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
    settings, n_classes = rule.parameters if rule else {}, identification.n_outcomes
    rule = rule_with(kind, settings, n_classes, identification.taxonomy)
    answers = Answers(identification, rule, cost, wariness, keep_top)
    return IdentifiedFiles(
        workspace,
        model,
        answers,
        match.unmatched if match else [],
        listed.notices if listed else [],
        CommonNames(listed.common_names if listed else None),
        listed.higher_taxa if listed else {},
    )
