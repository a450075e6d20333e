"""The one scoring loop: a survey's waiting files are read, looked at and given suggestions."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from shortlist.core import InputError, TopK
from shortlist.core.numerics.arrays import Floats
from shortlist.core.parameters import PARAMETERS
from shortlist.data.photos.finding import Photo
from shortlist.data.records.suggestions import Suggestion
from shortlist.data.records.survey_tables import Scored, Scoring, Settings
from shortlist.models.catalogue import BACKBONE, QUICKER_BACKBONE
from shortlist.workflows.fitting.checklists import match_checklist
from shortlist.workflows.fitting.rule_choice import rule_with
from shortlist.workflows.identify.answers import Answers
from shortlist.workflows.identify.identification import Identification
from shortlist.workflows.identify.known_photos import KnownPhotos, known_photos_of
from shortlist.workflows.identify.suggestions import CANDIDATES, suggestion_for
from shortlist.workflows.identify.verdict_wording import missing_checks
from shortlist.workflows.photos.classifiers import load_classifier, load_encoder
from shortlist.workflows.photos.decoding import Unreadable
from shortlist.workflows.photos.features import encode_photos
from shortlist.workflows.photos.scoring import ScoredPhotos, score_photos, scored_from
from shortlist.workflows.records.stored_survey import StoredSurvey, pool_key
from shortlist.workflows.runtime.progress import SILENT, Progress
from shortlist.workflows.surveys.intake import SAVED_EVERY, Added, take_in

if TYPE_CHECKING:
    from shortlist.models.classifier import Classifier
    from shortlist.models.encoder import Encoder

FOR_LOOK_ALIKES = BACKBONE.id


def backbone_for(settings: Settings) -> str:
    return QUICKER_BACKBONE.id if settings.quicker else FOR_LOOK_ALIKES


def is_up_to_date(survey: StoredSurvey) -> bool:
    if survey.waiting:
        return False
    if not survey.photos or not (survey.model or survey.settings.name):
        return True
    if not survey.model:
        return not survey.store.surveys.not_looked_at(survey.id, survey.scoring.encoder)
    return (
        survey.is_scored_by_its_model
        and all(survey.suggested(record.photos) for record in survey.records)
        and all(survey.scored[each.digests[0]].basis == survey.basis for each in survey.open)
    )


def bring_up_to_date(survey: StoredSurvey, progress: Progress = SILENT) -> Added:
    """It saves as it goes, so after a stop it takes up where it was."""
    added = take_in(survey.store, survey.id, progress)
    survey = survey.reopened()
    if is_up_to_date(survey):
        return added
    if failed := score(survey, progress).unreadable if survey.model else _look(survey, progress):
        raise InputError(f"The model could not look at {failed[0]} Or remove the photo.")
    return added


def _look(survey: StoredSurvey, progress: Progress) -> Sequence[Unreadable]:
    """Without a model, a network that knows no names tells which photos look alike."""
    encoder = load_encoder(backbone_for(survey.settings), progress=progress)
    scoring = Scoring(survey.basis, encoder.key, survey.scoring.classes, (), encoder.n_layers)
    save = partial(survey.store.surveys.save_scored, survey.id, scoring, {})
    unreadable = _save_features(survey, encoder, progress, save)
    save()
    return unreadable


def not_yet_sorted(survey: StoredSurvey) -> set[str]:
    """The photos that a job under way has yet to reach."""
    if survey.model:
        return survey.specimen_of.keys() - survey.scored.keys()
    unseen = survey.store.surveys.not_looked_at(survey.id, survey.scoring.encoder)
    return {
        digest
        for each in unseen & survey.record_with.keys()
        for digest in survey.record_with[each].digests
    }


def score(survey: StoredSurvey, progress: Progress = SILENT) -> ScoredPhotos:
    """Store the model's suggestions, and give its scores, from which Identify makes other lists."""
    classifier = load_classifier(survey.model, progress=progress)

    def suggest_so_far() -> None:
        if survey.settings.name:  # Identify has no use for part of a batch.
            unseen = survey.store.surveys.not_looked_at(survey.id, classifier.encoder.key)
            whole = [
                at for it in survey.records if unseen.isdisjoint(it.digests) for at in it.digests
            ]
            _suggest(survey, classifier, _scores_of(survey, classifier, whole, []))

    unreadable = _save_features(survey, classifier.encoder, progress, suggest_so_far)
    progress.step("Sorting the photos")
    _suggest(
        survey, classifier, batch := _scores_of(survey, classifier, survey.specimen_of, unreadable)
    )
    return batch


def _suggest(survey: StoredSurvey, classifier: Classifier, batch: ScoredPhotos) -> None:
    if batch.scores is None:
        return
    specimens = [survey.specimen_of[photo.digest] for photo in batch.photos]
    answers = _answers(survey, batch, known_photos_of(survey.workspace, survey.model), specimens)
    scored: dict[str, Scored] = {}
    for specimen in range(len(answers.sets)):
        record = survey.record_with[answers.identification.digests(specimen)[0]]
        if record.determination and (seen := survey.suggested(record.photos)):
            # It keeps what the person saw, but not its group, since groups are numbered anew.
            basis, suggestion = "", replace(seen, group=0)
        else:
            basis, suggestion = survey.basis, suggestion_for(answers, specimen, survey.model_title)
        scored |= dict.fromkeys(record.digests, Scored(basis, pool_key(record.photos), suggestion))
    checks = tuple(missing_checks(answers.identification))
    encoder = classifier.encoder
    scoring = Scoring(survey.basis, encoder.key, classifier.classes, checks, encoder.n_layers)
    survey.store.surveys.save_scored(survey.id, scoring, scored)


def _save_features(
    survey: StoredSurvey, encoder: Encoder, progress: Progress, on_the_way: Callable[[], None]
) -> list[Unreadable]:
    """Of the photos that this network has not seen. Gives those that it could not read.

    `on_the_way` is called each time that twice as many are done, so that naming can start.
    """
    store, unreadable, done = survey.store.photos, [], itertools.count()
    unseen = survey.store.surveys.not_looked_at(survey.id, encoder.key)
    waiting = [
        store.photo(each.digest, each.file) for each in survey.photos if each.digest in unseen
    ]

    def on_photo(message: str, fraction: float | None) -> None:
        at = next(done)
        progress.step(f"Looking at photo {at + 1:,} of {len(waiting):,}", at, len(waiting))

    for start in range(0, len(waiting), SAVED_EVERY):
        part, cache = waiting[start : start + SAVED_EVERY], survey.workspace.feature_cache
        encoded, failed = encode_photos(part, encoder, Progress(on_photo), cache_folder=cache)
        store.save_features({photo.digest: photo.features for photo in encoded}, encoder.key)
        unreadable += failed
        n_parts = start // SAVED_EVERY + 1
        if n_parts.bit_count() == 1 and start + SAVED_EVERY < len(waiting):
            on_the_way()
    return unreadable


def _scores_of(
    survey: StoredSurvey,
    classifier: Classifier,
    digests: Iterable[str],
    unreadable: list[Unreadable],
) -> ScoredPhotos:
    store = survey.store.photos
    seen = store.features(digests, classifier.encoder.key)
    photos = [store.photo(each.digest, each.file) for each in survey.photos if each.digest in seen]
    return scored_from(classifier, photos, [seen[photo.digest] for photo in photos], unreadable)


def _answers(
    survey: StoredSurvey, batch: ScoredPhotos, known: KnownPhotos, specimens: Sequence[str] = ()
) -> Answers:
    names, classes = survey.checklist_names, batch.required_scores().classes
    step = match_checklist(classes, names).step if names else None
    identification = Identification(batch, known, specimens, step, plants_only=True)
    rule = rule_with(TopK, {"k": CANDIDATES}, identification.photos.n_classes)
    return Answers(identification, rule, float(PARAMETERS["cost"].start))


def suggestion_for_crop(
    survey: StoredSurvey, known: KnownPhotos, crop: Photo
) -> tuple[Suggestion, Floats]:
    """The model's suggestion for a crop, and the crop's features. Neither is stored."""
    scored = score_photos([crop], load_classifier(survey.model))
    return suggestion_for(_answers(survey, scored, known), 0, survey.model_title), scored.features
