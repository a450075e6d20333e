"""Training a survey's model on the names confirmed in it, and sorting the open photos anew."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from shortlist.core import InputError
from shortlist.core.names.doubt import is_firm
from shortlist.data.store.model_folders import has_training_photos
from shortlist.workflows.catalogue.report import Report
from shortlist.workflows.runtime.progress import SILENT, Progress
from shortlist.workflows.surveys.suggesting import bring_up_to_date
from shortlist.workflows.surveys.survey import GREEN, Survey
from shortlist.workflows.training.train import Material
from shortlist.workflows.training.training_jobs import add_trained_model
from shortlist.workflows.wording.formatting import counted

BEFORE_AND_AFTER = "Before and after"


def firmly_named(survey: Survey) -> list[int]:
    named = survey.determined.items()
    return [photo for photo, saved in named if is_firm(saved.name, survey.classes)]


def why_not_learn(survey: Survey) -> str | None:
    if not has_training_photos(Path(survey.model)):
        return (
            "This model was not trained in Shortlist, so it cannot learn more. On the Data and "
            "models page you can train a model of your own from the names that you confirmed."
        )
    if not firmly_named(survey):
        return "Confirm some photos to species first. Doubts, genera and families teach nothing."
    return None


def learn(survey: Survey, progress: Progress = SILENT) -> Report:
    """The earlier model stays as it is, and the survey goes on with the new one."""
    before, workspace = survey.reopened(), survey.workspace
    if reason := why_not_learn(before):
        raise InputError(reason)
    store, digests = workspace.determinations, {entry.digest for entry in before.photos}
    saved = [each for each in store.all() if not digests.isdisjoint(each.photos)]
    material = Material((), None, before.model, saved, store.names_by_photo())
    name = f"{before.model_title.partition(', after ')[0]}, after {before.name}"
    report = add_trained_model(workspace, name, material, None, progress)
    workspace.change_survey(survey.id, model=report.model)
    bring_up_to_date(survey, progress)
    after = survey.reopened()
    was = {entry.id: entry.best for entry in before.photos}
    renamed = sum(entry.best != was.get(entry.id) for entry in after.open)
    summary = f"It learnt from {counted(len(firmly_named(before)), 'photo')} of this survey."
    if after.open:
        summary += f" The best name changed for {renamed:,} of the {len(after.open):,} still open."
    figures = _figures(before), _figures(after)
    table = [
        {"What": what, "Before": n, "After": figures[1][what]} for what, n in figures[0].items()
    ]
    tables = {BEFORE_AND_AFTER: table, **report.tables}
    return replace(report, summary=f"{summary} {report.summary}", tables=tables)


def _figures(survey: Survey) -> Mapping[str, int]:
    verdicts = [entry.verdict for entry in survey.open]
    return {
        "Species that the model knows": len(survey.classes),
        "Open photos with one likely species": verdicts.count(GREEN),
        "Open photos that are unfamiliar": verdicts.count("unfamiliar"),
    }
