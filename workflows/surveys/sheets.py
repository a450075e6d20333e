"""The open records, sorted into contact sheets that can each be named with one press."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from statistics import fmean
from typing import Literal

import numpy as np

from shortlist.core.numerics.arrays import Floats
from shortlist.core.rejection.verdicts import Verdict
from shortlist.workflows.records.likeness import LEAST_OFFERED, Likeness
from shortlist.workflows.records.record import Record
from shortlist.workflows.records.stored_survey import StoredSurvey

ON_A_SHEET = 24
_CLUMPS_AT_ONCE, _GROUP_WEIGHT = 12, 3
# Of `Likeness.best`: enough to tick a photo, to keep it out of any group, and to name it alone.
_TICKED, _CLAIMED, _LIKELIEST = 0.75, 0.9, 0.3
_PERHAPS = 0.2  # Of the model's probability: enough to offer a name for an unfamiliar photo.
_NAMES_OFFERED, _NEW_NAMES = 3, 6
_LEAST_CHANGED, _LEAST_SHARE_CHANGED = 3, 0.15


@dataclass(frozen=True)
class Sheet:
    kind: Literal["species", "group", "single"]
    subject: str
    """A name, or the number of its first photo."""
    records: Sequence[Record]
    """The least sure is last."""

    @property
    def key(self) -> str:
        return f"{self.kind}-{self.subject}"

    @property
    def shown(self) -> Sequence[Record]:
        """Only these are named by a press, since nobody has looked at the rest."""
        return self.records[:ON_A_SHEET]

    @property
    def photos(self) -> list[str]:
        """The file names of those that come ticked."""
        return [photo.file for each in self.shown for photo in each.photos]

    @property
    def name(self) -> str | None:
        """The one to confirm. A doubtful sheet has none, so that a person has to choose."""
        return self.subject if self.kind == "species" else None


def sheets_of(survey: StoredSurvey, likeness: Likeness, later: Collection[str] = ()) -> list[Sheet]:
    """The model's sure species, then groups and the species named here, then single photos.

    The largest are first. A group counts as larger than it is, since each new name keeps strangers
    off the other sheets. `later` are the digests of photos to leave out.
    """
    waiting = [record for record in survey.open if record.digests[0] not in later]
    # One press on a sheet must not overrule the name that one of a specimen's photos has.
    unnamed = [record for record in waiting if not record.determinations]
    classes = set(survey.scoring.classes)
    sure = {each: name for each in unnamed if (name := _sure_name(each, likeness, classes))}
    guesses = {record: likeness.best(record) for record in unnamed if record not in sure}
    groups = _groups([each for each, best in guesses.items() if best[1] < _CLAIMED], likeness)
    grouped = {record for group in groups for record in group}

    by_name: dict[str, list[Record]] = defaultdict(list)
    for record in sorted(
        sure, key=lambda each: -each.suggestion.probability if each.suggestion else 0
    ):
        by_name[sure[record]].append(record)
    for record, (name, chance) in sorted(guesses.items(), key=lambda pair: -pair[1][1]):
        if chance > _TICKED and record not in grouped:
            by_name[name].append(record)
    named = [Sheet("species", *pair) for pair in by_name.items()]
    sheets = [sheet for sheet in named if sheet.records[0] in sure or len(sheet.records) > 1]
    sheets += [Sheet("group", str(group[0].photos[0].number), group) for group in groups]
    dealt = {record for sheet in sheets for record in sheet.records}

    def place(sheet: Sheet) -> tuple[bool, bool, int]:
        weight = _GROUP_WEIGHT if sheet.kind == "group" else 1
        return len(sheet.records) == 1, sheet.records[0] not in sure, -weight * len(sheet.records)

    # The oddest first: once those have names, the others may find company.
    alone = sorted(
        (each for each in waiting if each not in dealt), key=lambda r: likeness.best(r)[1]
    )
    singles = [Sheet("single", str(each.photos[0].number), [each]) for each in alone]
    return sorted(sheets, key=place) + singles


def _sure_name(record: Record, likeness: Likeness, classes: Collection[str]) -> str:
    """The model's, unless what a person has said of the photos most like it speaks against it."""
    if not record.is_sure or likeness.is_among_refusals(record, record.best_name):
        return ""
    name, chance = likeness.best(record)
    return "" if chance > _TICKED and name not in classes else record.best_name


def _groups(free: Sequence[Record], likeness: Likeness) -> list[list[Record]]:
    """A trained model knows how alike one species' photos are, so its own groups stand."""
    by_number: dict[int, list[Record]] = defaultdict(list)
    for record in free:
        if record.suggestion and record.suggestion.group and not record.refused:
            by_number[record.suggestion.group].append(record)
    groups = [group for group in by_number.values() if len(group) > 1]
    rest = set(free).difference(*groups)
    return [*groups, *islice(likeness.clumps(rest, ON_A_SHEET), _CLUMPS_AT_ONCE)]


def is_unfamiliar(records: Sequence[Record]) -> bool:
    """Whether no model has a name worth offering for most of them."""
    guesses = [each.suggestion for each in records]
    n_familiar = sum(bool(guess and guess.verdict != Verdict.UNFAMILIAR) for guess in guesses)
    return 2 * n_familiar <= len(records)


def names_to_offer(records: Sequence[Record], likeness: Likeness) -> list[str]:
    """The model's likeliest for these together, and then the likest of those given here."""
    totals: dict[str, float] = defaultdict(float)
    for record in records:
        for name, probability in record.suggestion.likeliest if record.suggestion else ():
            totals[name] += probability / len(records)
    likely = sorted(totals, key=lambda name: -totals[name])[:_NAMES_OFFERED]
    least = _PERHAPS if is_unfamiliar(records) else LEAST_OFFERED
    names = [name for name in likely if totals[name] >= least]
    return [*dict.fromkeys(names + likeness.names_like(records, _NAMES_OFFERED))]


def names_for_the_rest(records: Sequence[Record], likeness: Likeness) -> list[str]:
    """For photos of several species: the best of what each is offered, but does not show."""
    offers = (
        [name for name in names_to_offer([each], likeness) if name != shown]
        for each in records
        for shown in [likeliest_name(each, likeness)]
    )
    by_rank = filter(None, chain.from_iterable(zip_longest(*offers)))
    return [*dict.fromkeys(by_rank)][:_NEW_NAMES]


def likeliest_name(record: Record, likeness: Likeness) -> str:
    """For a photo on its own. It is empty if no name is worth a press."""
    name, chance = likeness.best(record)
    if record.determinations:
        return ""
    guess = record.suggestion
    if chance < _TICKED and guess and guess.probability >= _PERHAPS:
        return guess.best
    return name if chance >= _LIKELIEST else ""


def share_missing(records: Sequence[Record]) -> float | None:
    """Their mean chance of a species that the model lacks, if it can tell."""
    chances = (each.suggestion.something_else for each in records if each.suggestion)
    known = [chance for chance in chances if chance is not None]
    return fmean(known) if known else None


def new_names(survey: StoredSurvey) -> list[str]:
    """The latest names given that the model lacks, so that nobody types one twice."""
    classes = set(survey.scoring.classes)
    return [n.text for n in survey.given_names if n.is_firm and n.text not in classes][:_NEW_NAMES]


def named_as(survey: StoredSurvey, name: str) -> list[Record]:
    return [record for record in survey.records if record.name == name]


def features_of(survey: StoredSurvey, records: Sequence[Record]) -> Floats | None:
    """A row for each, unless the survey's model has yet to look at one."""
    digests = {digest for record in records for digest in record.digests}
    found = survey.store.photos.features(digests, survey.scoring.encoder)
    if not (records and survey.is_scored_by_its_model and len(found) == len(digests)):
        return None
    return np.array([np.mean([found[at] for at in record.digests], axis=0) for record in records])


def warning_of_changes(survey: StoredSurvey) -> str:
    """Said if many of the records that this model was sure of were given another name."""
    changed = [
        guess.best not in (given.name.text, given.name.taxon)
        for record in survey.records
        if (given := record.determination) and given.model == survey.model_title
        if (guess := survey.suggested(record.photos)) and guess.verdict == Verdict.ONE
    ]
    if sum(changed) < max(_LEAST_CHANGED, _LEAST_SHARE_CHANGED * len(changed)):
        return ""
    return (
        f"You changed {sum(changed):,} of {len(changed):,}. The model may lack a species here. "
        "This counts only the photos that it was sure of."
    )
