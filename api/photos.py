"""Scoring photos, training on them, and naming them."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from os import PathLike, fspath
from pathlib import Path
from typing import Any

import pandas as pd

from shortlist.core import Count, Rule, Scores, Sets, Shift, Taxonomy
from shortlist.core.names.class_names import some_of
from shortlist.core.numerics.arrays import Bools, Floats
from shortlist.core.parameters import PARAMETERS
from shortlist.core.results import Result, Results
from shortlist.data.photos.finding import find_photos
from shortlist.data.source import Source
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.identify import verdict_wording as words
from shortlist.workflows.identify.from_files import IdentifiedFiles, identify_photos
from shortlist.workflows.photos.decoding import Unreadable
from shortlist.workflows.photos.scoring import score_with_each
from shortlist.workflows.records.tables import record_rows
from shortlist.workflows.runtime.progress import SILENT, Progress
from shortlist.workflows.training.training_jobs import train_into
from shortlist.workflows.training.training_report import Training
from shortlist.workflows.wording.json_figures import mix_figures, shift_figures

Place = str | PathLike[str]


def score_photos(
    images: Place,
    model: Place | Sequence[Place],
    *,
    labels: Place | None = None,
    device: str = "auto",
) -> Scores:
    """Give each photo a probability for each of a model's classes.

    A file that cannot be read is left out, with a warning that names it.

    Args:
        images: A folder, a zip or one photo. A photo in a folder that is named after one of the
            model's classes gets that label.
        model: A folder that `train` wrote, or the name or folder of a timm or transformers
            classifier. A list of several gives an ensemble.
        labels: A table with the columns `file` and `species`, to use in place of the folders.
        device: "cpu", "cuda" or "mps". By default, the fastest that there is.

    Returns:
        Scores whose ids are the photos' paths inside `images`.

    Examples:
        >>> scores = shortlist.score_photos("new", "flora")
        >>> scores.ids[0], scores.classes[0]
        ('leaf-1.jpg', 'Acer rubrum')
    """
    models = [model] if isinstance(model, str | PathLike) else model
    scores, runs = score_with_each(
        find_photos(Path(images)),
        [fspath(each) for each in models],
        device=device,
        cache_folder=Workspace.default().feature_cache,
        table=Source.if_any(labels),
    )
    warn_of_skipped(runs[0].unreadable)
    return scores


@dataclass(frozen=True, eq=False, repr=False)
class TrainedModel(Result):
    """Where `train` put a model, and how good it is.

    Attributes:
        folder: The model, to give to `identify` or `score_photos`.
        scores: Each training photo's scores, from a copy of the model that had not seen it.
        top_1_error: How often the best name is wrong in those scores. None if there were too
            few photos to hold any out.
        average_2_error: How often lists of two names on average miss.
        summary: The same in sentences.
        problems: What was left out or needs a look, in lists under a heading each.
        species: A table of each species' photos, its error and the names that it is taken for.
        advice: What to photograph next, in sentences.
        changes: After retraining, a table of how many photos of each species the earlier model
            and this one named rightly. Otherwise it is empty.

    Examples:
        >>> model = shortlist.train("labelled", "new-flora", backbone=backbone)
        >>> len(model.scores), model.problems
        (36, {})
    """

    folder: Path
    scores: Scores
    top_1_error: float | None
    average_2_error: float | None
    summary: list[str]
    problems: dict[str, list[str]]
    species: pd.DataFrame
    advice: list[str]
    changes: pd.DataFrame
    _training: Training
    _dataset_id: str | None

    _headline = ("scores", "top_1_error", "average_2_error")

    def to_dict(self) -> dict[str, Any]:
        """The figures that `shortlist train --json` prints."""
        return self._training.figures | {"out": str(self.folder), "dataset": self._dataset_id}

    def to_text(self) -> str:
        """The report that `shortlist train` prints."""
        return "\n".join(self._training.lines)


def train(
    images: Place,
    out: Place,
    *,
    labels: Place | None = None,
    backbone: Place | None = None,
    determinations: bool = False,
    top_down: bool = False,
    taxonomy: Place | None = None,
    device: str = "auto",
    progress: Progress = SILENT,
) -> TrainedModel:
    """Train a model on labelled photos, and list it in the dashboard.

    Args:
        images: A folder or zip with a folder for each species, or an earlier model, whose photos
            are used again.
        out: The folder to write the model to. An earlier model there is replaced.
        labels: A table with the columns `file`, `species` and, if you have it, `specimen`.
        backbone: The pretrained network that looks at the photos. By default, DINOv2-base.
        determinations: Whether to add the photos that you have named, on Identify or in a survey.
        top_down: Whether to decide the genus first, and then the species within it.
        taxonomy: A taxonomy file for `top_down` to follow. Giving one turns that on.
        device: "cpu", "cuda" or "mps". By default, the fastest that there is.
        progress: How the command shows its progress.

    Returns:
        The model's folder, and its errors on photos that it had not seen.

    Examples:
        >>> model = shortlist.train("labelled", "new-flora", backbone=backbone)
        >>> model.scores.classes
        ('Acer rubrum', 'Fagus sylvatica', 'Quercus alba')
    """
    training, dataset_id = train_into(
        Workspace.default(),
        Path(images),
        Path(out),
        progress,
        labels=None if labels is None else Path(labels),
        backbone=None if backbone is None else fspath(backbone),
        determinations=determinations,
        top_down=top_down,
        taxonomy=None if taxonomy is None else Path(taxonomy),
        device=device,
    )
    return trained_model(training, out, dataset_id)


def trained_model(training: Training, out: Place, dataset_id: str | None = None) -> TrainedModel:
    warn_of_skipped(training.omissions.unreadable)
    problems = {what: list(map(str, items)) for what, items in training.problems.items() if items}
    return TrainedModel(
        Path(out),
        training.scores,
        training.top_1_error,
        training.average_2_error,
        training.summary,
        problems,
        pd.DataFrame(training.species),
        training.advice,
        pd.DataFrame(training.changes),
        training,
        dataset_id,
    )


class IdentifiedPhotos:
    """What `identify` found. Each attribute has an entry for each specimen, but the last four.

    Attributes:
        ids: Each photo's path or, where photos are pooled, the specimen's name.
        best_names: The most probable name.
        probabilities: That name's, after allowing for something else.
        something_else: The chance of a species that the model lacks. None for a model that cannot
            tell, whose probabilities assume one of its own classes.
        verdicts: "one", "ambiguous", "unsure" or "unfamiliar". Only "one" is an answer to trust.
        familiarity: From 0 to 1, and low for a species that the model lacks. None for a model
            that cannot tell.
        groups: A number that doubtful specimens share if they look alike, and otherwise None.
        cautions: Anything else that the person should know, such as photos that disagree.
        sets: The lists' names. A row of their `scores` adds up to 1 less `something_else`.
        set_has_something_else: Whether the list also holds "something else", which the rule
            counts like any name.
        missing_share: The estimated share of specimens whose species the model lacks, or None.
        notes: Sentences on checks that this model cannot make, and on names that it lacks.
        shift: Whether the batch has another mix of species than the model's calibration photos.
            None without those, or with fewer than ten specimens.
        taxonomy: The groups that the answers could use, if there are any.

    Examples:
        >>> found = shortlist.identify("new", "flora")
        >>> found.to_frame()[["id", "best_name", "verdict"]]
                   id    best_name             verdict
        0  leaf-1.jpg  Acer rubrum  one likely species
    """

    def __init__(self, named: IdentifiedFiles) -> None:
        answers, identification = named.answers, named.answers.identification
        each = range(len(answers.sets))
        self._named = named
        self.ids: tuple[str, ...] = identification.specimens.ids
        self.best_names: list[str] = identification.best_names
        self.probabilities: Floats = identification.specimens.ordered(1)
        self.something_else = (
            identification.something_else if identification.can_tell_missing else None
        )
        self.set_has_something_else: Bools = answers.has_something_else
        self.missing_share: float | None = identification.missing_share
        self.verdicts = [words.verdict_of(answers, specimen).name.lower() for specimen in each]
        self.familiarity: Floats | None = identification.familiarity
        self.groups: list[int | None] = [group or None for group in answers.groups.tolist()]
        self.cautions = [words.cautions(identification, specimen) for specimen in each]
        self.sets: Sets = answers.sets
        unknown = [f"The model does not know {name}." for name in named.unmatched_names]
        self.notes = [*named.notes, *unknown]
        self.shift: Shift | None = identification.shift
        self.taxonomy: Taxonomy | None = identification.taxonomy

    def __repr__(self) -> str:
        return f"<{words.tally(self._named.answers)}>"

    def to_frame(self) -> pd.DataFrame:
        """A pandas table with the columns of the Identify page's download. It withholds nothing."""
        return pd.DataFrame(record_rows(self._named.records))

    def to_dict(self) -> dict[str, Any]:
        """The figures that `shortlist identify --json` prints."""
        named, identification = self._named, self._named.answers.identification
        batch, rule, adapter = identification.batch, named.answers.rule, identification.adapter
        return {
            "n": len(self.ids),
            "n_photos": len(batch.photos),
            "specimens": [*map(self._specimen, range(len(self.ids)))],
            "missing_share": self.missing_share,
            "rule": rule.name,
            "parameters": rule.parameters,
            "cost": named.answers.cost,
            "wariness": named.answers.wariness,
            "basis": "expected",
            "model": named.model,
            "device": batch.device,
            "notes": named.notes,
            "unmatched_names": named.unmatched_names,
            "unreadable": [asdict(skipped) for skipped in batch.unreadable],
            **shift_figures(self.shift),
            **mix_figures(identification.photos.classes, adapter.shares if adapter else None),
        }

    def _specimen(self, at: int) -> dict[str, object]:
        identification, lacking = self._named.answers.identification, self.something_else
        found: dict[str, object] = {
            "id": self.ids[at],
            "photos": [identification.photos.ids[row] for row in identification.rows[at]],
            "best_name": self.best_names[at],
            "probability": float(self.probabilities[at]),
            "something_else": None if lacking is None else float(lacking[at]),
            "set": self.sets.names(at),
            "set_has_something_else": bool(self.set_has_something_else[at]),
            "verdict": self.verdicts[at],
            "cautions": self.cautions[at],
        }
        if self.familiarity is not None:
            found["familiarity"] = round(float(self.familiarity[at]), 6)
            found["group"] = self.groups[at]
        return found

    def to_text(self) -> str:
        """The answers that `shortlist identify` prints, with a line for each specimen."""
        named, answers = self._named, self._named.answers
        lines = [words.one_line(answers, specimen) for specimen in range(len(self.ids))]
        lines += ["", words.tally(answers), words.summary(answers)]
        lines += [words.basis(answers, named.title), *named.notes]
        if unmatched := named.unmatched_names:
            lines.append(f"On the checklist, but unknown to the model: {some_of(unmatched)}.")
        return "\n".join(lines)

    def counts(self) -> Results[Count]:
        """Each species' count, as `count_classes` gives it, without the unfamiliar specimens."""
        return Results(self._named.answers.counts)

    def save(self, path: Place) -> None:
        """Write that table as `.csv`, or as `.xlsx` with a second sheet in Darwin Core.

        The places of rare species are withheld, and a file that was given twice has one row.
        """
        self._named.save(Path(path))


def identify(
    images: Place,
    model: Place,
    *,
    rule: Rule | None = None,
    cost: float = 0.2,
    wariness: float = 0.0,
    specimens: str = "photo",
    checklist: Place | None = None,
    plants_only: bool = False,
    scaling: str | None = None,
    taxonomy: Place | None = None,
    keep_top: bool = True,
    adapt: bool = False,
    device: str = "auto",
    progress: Progress = SILENT,
) -> IdentifiedPhotos:
    """Name photos as the Identify page does, with a list and a verdict for each specimen.

    A file that cannot be read is left out, with a warning that names it.

    Args:
        images: A folder, a zip or one photo.
        model: A folder that `train` wrote, or any other model that `score_photos` takes.
        rule: How to choose the lists, such as `LAC(0.05)`. It is fitted on the model's calibration
            photos. By default, two names on average.
        cost: The rejection cost. A best name under 1 − cost is called ambiguous.
        wariness: The share of the least typical photos of known species that are never called
            "one", whatever their probability.
        specimens: Which photos show one plant: each "photo" alone, those in one "folder", those
            with one file "name", or "all".
        checklist: A file of the species that can occur. No others are offered.
        plants_only: With iNat21's classes, whether to leave out the animals and fungi.
        scaling: "temperature", "vector" or "matrix", to correct the probabilities first.
        taxonomy: A taxonomy file. By default, the genera in the names.
        keep_top: Whether to add the best name to a list that would be empty.
        adapt: Whether to allow for this batch's own mix of species. It takes 30 specimens, and the
            rule `LAC`, which is then the default.
        device: "cpu", "cuda" or "mps". By default, the fastest that there is.
        progress: How the command shows its progress.

    Returns:
        The lists and verdicts, which can be made into a table or saved.

    Examples:
        >>> found = shortlist.identify("new", "flora", rule=LAC(0.05))
        >>> found.best_names, found.verdicts
        (['Acer rubrum'], ['one'])
    """
    named = identify_photos(
        Workspace.default(),
        Path(images),
        fspath(model),
        progress,
        rule=rule,
        cost=PARAMETERS["cost"].checked(cost),
        wariness=PARAMETERS["wariness"].checked(wariness),
        grouping=specimens,
        checklist=None if checklist is None else Path(checklist),
        plants_only=plants_only,
        scaling=scaling,
        taxonomy=None if taxonomy is None else fspath(taxonomy),
        keep_top=keep_top,
        adapt=adapt,
        device=device,
    )
    warn_of_skipped(named.answers.identification.batch.unreadable)
    return IdentifiedPhotos(named)


def warn_of_skipped(unreadable: Sequence[Unreadable]) -> None:
    for skipped in unreadable:
        warnings.warn(f"Skipped {skipped}", stacklevel=3)
