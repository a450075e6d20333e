"""Making a model from the names that were confirmed in a survey."""

import datetime
from pathlib import Path

from shortlist.core import InputError
from shortlist.data.store.model_folders import has_training_photos
from shortlist.workflows.catalogue.report import Report
from shortlist.workflows.records.named_photos import named_photos, names_now
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.runtime.progress import SILENT, Progress
from shortlist.workflows.surveys import suggesting
from shortlist.workflows.training.train import Material
from shortlist.workflows.training.training_jobs import add_trained_model


def earlier_model(survey: StoredSurvey) -> str | None:
    """The survey's own, if its photos can be trained on again."""
    return survey.model if survey.model and has_training_photos(Path(survey.model)) else None


def why_no_model(survey: StoredSurvey) -> str | None:
    names = (each.name for r in survey.records if r.is_confirmed for each in r.determinations)
    firm = {
        name.species_key for name in names if name.is_firm or name.text in survey.scoring.classes
    }
    if len(firm) >= (1 if earlier_model(survey) else 2):
        return None
    wanted = "some photos to species" if earlier_model(survey) else "photos of two species"
    return f"Name {wanted} first. Doubts, genera and families teach a model nothing."


def make_model(survey: StoredSurvey, progress: Progress = SILENT) -> Report:
    """The survey stays as it is, since it learns from each press without one."""
    survey, store = survey.reopened(), survey.store
    if reason := why_no_model(survey):
        raise InputError(reason)
    digests = {at for record in survey.records if record.is_confirmed for at in record.digests}
    named = [each for each in named_photos(store) if each.photo.digest in digests]
    material = Material((), None, earlier := earlier_model(survey), named, names_now(store))
    # Not after the survey, whose name may be a rare plant's site.
    name = survey.model_title.partition(", after ")[0] if earlier else "My plants"
    name, backbone = (
        f"{name}, after {datetime.date.today()}",
        suggesting.backbone_for(survey.settings),
    )
    return add_trained_model(
        store.workspace, name, material, None if earlier else backbone, progress
    )
