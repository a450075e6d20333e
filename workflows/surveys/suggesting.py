"""Bringing a survey's suggestions up to date, by the same steps as Identify takes."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from shortlist.core import Scores, TopK
from shortlist.core.numerics.arrays import Floats, frozen
from shortlist.core.parameters import PARAMETERS
from shortlist.core.rejection.verdicts import Verdict
from shortlist.data.photos.exif import whereabouts_of
from shortlist.data.photos.finding import Photo
from shortlist.data.store.surveys import Entry, Look, Suggestion
from shortlist.workflows.fitting.checklists import match_checklist
from shortlist.workflows.fitting.rule_choice import rule_with
from shortlist.workflows.identify import verdict_wording as words
from shortlist.workflows.identify.identification import Answers, Identification
from shortlist.workflows.identify.known_photos import KnownPhotos, known_photos_of
from shortlist.workflows.photos.classifiers import load_classifier
from shortlist.workflows.photos.features import encode_photos
from shortlist.workflows.photos.scoring import ScoredPhotos, score_photos
from shortlist.workflows.runtime.progress import SILENT, Progress
from shortlist.workflows.surveys.originals import Originals
from shortlist.workflows.surveys.survey import Survey

if TYPE_CHECKING:
    from shortlist.models.classifier import Classifier

CANDIDATES = 5
_SAVED_EVERY = 64


def is_up_to_date(survey: Survey) -> bool:
    waiting = any(not (entry.best or entry.problem) for entry in survey.entries)
    return not waiting and (not survey.photos or survey.has_the_same_model)


def bring_up_to_date(survey: Survey, progress: Progress = SILENT) -> None:
    """It saves as it goes, so after a stop it takes up where it was."""
    survey = survey.reopened()
    basis, classifier = survey.basis, load_classifier(survey.model, progress=progress)
    seen = survey.files.seen_by(classifier.encoder.key)
    waiting = [entry for entry in survey.entries if entry.id not in seen and not entry.problem]
    for start in range(0, len(waiting), _SAVED_EVERY):
        part = _among_all(progress, start, len(waiting))
        _look_at(survey, waiting[start : start + _SAVED_EVERY], classifier, part)
    progress.step("Sorting the photos")
    survey = survey.reopened()
    if not (entries := [entry for entry in survey.entries if entry.digest]):
        return
    features = survey.files.features([entry.id for entry in entries])
    scores = Scores(
        logits=frozen(classifier.logits_from(features)),
        classes=classifier.classes,
        ids=[entry.name for entry in entries],
        draw_keys=[entry.digest for entry in entries],
    )
    known = known_photos_of(survey.workspace, survey.model)
    answers = _answers(survey, ScoredPhotos(scores, features=features), known)
    suggestions = {
        entry.id: _suggestion(survey, answers, row)
        for row, entry in enumerate(entries)
        if entry.id not in survey.determined
    }
    facts = {
        "basis": basis,
        "classes": classifier.classes,
        "estimates": _estimates(answers, entries, progress),
        "cautions": words.missing_checks(answers.identification),
    }
    survey.files.save_suggestions(suggestions, facts)


def _among_all(whole: Progress, start: int, total: int) -> Progress:
    done = itertools.count(start)

    def on_step(message: str, fraction: float | None) -> None:
        at = next(done)
        whole.step(f"Looking at photo {at + 1:,} of {total:,}", at, total)

    return Progress(on_step)


def _look_at(
    survey: Survey, entries: Sequence[Entry], classifier: Classifier, progress: Progress
) -> None:
    files, originals, encoder = survey.files, Originals(survey.files), classifier.encoder
    photos = [originals.photo(entry) for entry in entries]
    encoded, unreadable = encode_photos(
        photos, encoder, progress, cache_folder=survey.workspace.feature_cache
    )
    read = {photo.position for photo in encoded}
    failed = [entry for at, entry in enumerate(entries) if at not in read]
    problems = {entry.id: why.reason for entry, why in zip(failed, unreadable, strict=True)}
    holders, looks = {entry.digest: entry for entry in files.entries()}, {}
    for photo in encoded:
        entry = entries[photo.position]
        first = holders.setdefault(photo.digest, entry)
        if first.id == entry.id:
            taken = whereabouts_of(photos[photo.position])
            looks[entry.id] = Look(photo.digest, encoder.key, photo.features, photo.picture, taken)
        elif not originals.is_there(first):
            files.move(first, entry)
        else:  # It would be recorded twice.
            problems[entry.id] = f"It is the same photo as “{first.name}”, which is in the survey."
    files.save_looks(looks)
    files.set_problems(problems)


def _answers(survey: Survey, batch: ScoredPhotos, known: KnownPhotos) -> Answers:
    names, classes = survey.checklist_names, batch.required_scores().classes
    step = match_checklist(classes, names).step if names else None
    identification = Identification(batch, known, checklist=step, plants_only=True)
    rule = rule_with(TopK, {"k": CANDIDATES}, identification.photos.n_classes)
    return identification.answer(rule, float(PARAMETERS["cost"].start))


def _suggestion(survey: Survey, answers: Answers, row: int) -> Suggestion:
    identification = answers.identification
    scores, verdict = identification.specimens, words.verdict_of(answers, row)
    columns, probs = (part[0] for part in scores.take([row]).top(len(answers.sets[row])))
    if verdict == Verdict.ONE and identification.excluded[0][row] > 0.5:
        verdict = Verdict.UNSURE  # It is sure only because the checklist took its rivals away.
    advice = [words.next_step(answers, row), *words.cautions(identification, row)]
    return Suggestion(
        [(scores.classes[at], round(float(p), 6)) for at, p in zip(columns, probs, strict=True)],
        verdict.name.lower(),
        int(answers.groups[row]),
        " ".join(advice),
        survey.model_title,
    )


def _estimates(
    answers: Answers, entries: Sequence[Entry], progress: Progress
) -> dict[str, list[dict[str, object]]]:
    """Over all of a site's familiar photos. Those still open would be no fair sample."""
    identification, sites = answers.identification, np.array([entry.site for entry in entries])
    if identification.calibration is None or identification.calibration.labels is None:
        return {}
    familiar, estimates = answers.verdicts != Verdict.UNFAMILIAR, {}
    for site in np.unique(sites[familiar]).tolist():
        progress.step("Estimating the counts at each site")
        counts = identification.counts(familiar & (sites == site))
        estimates[site] = [
            {"name": each.name, "count": each.count, "interval": each.count_interval}
            for each in counts
            if each.count >= 0.5
        ]
    return estimates


def suggestion_for(survey: Survey, known: KnownPhotos, photo: Photo) -> tuple[Suggestion, Floats]:
    """For a picture that is not stored, with its features."""
    scored = score_photos([photo], load_classifier(survey.model))
    return _suggestion(survey, _answers(survey, scored, known), 0), scored.features
