"""Keeping the places of rare species out of everything that is meant for others."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from shortlist.core import Scores
from shortlist.data.metadata.whereabouts import UNKNOWN, Whereabouts
from shortlist.data.records.statements import Determination
from shortlist.data.records.store import RecordStore
from shortlist.data.records.suggestions import Suggestion
from shortlist.data.records.survey_tables import SurveyPhoto
from shortlist.workflows.records.higher_taxa import ByGenus, higher_taxa_in
from shortlist.workflows.records.likeness import Likeness
from shortlist.workflows.records.named_photos import anonymous_id, determinations_in
from shortlist.workflows.records.phrases import Phrases, words_in
from shortlist.workflows.records.rare_species import RareSpecies
from shortlist.workflows.records.record import NO_SITE, Record
from shortlist.workflows.records.stored_survey import StoredSurvey, every_survey

WITHHELD = "Place withheld"
HOW_IT_IS_BLURRED = (
    "The position is the centre of a square of 0.1 degrees. The site, file name and comment are "
    "withheld."
)
_HALF_A_DIAGONAL_IN_METRES = 7900  # Of such a square at the equator, where it is largest.
_SQUARES_PER_DEGREE = 10
_Made = TypeVar("_Made", Determination, Suggestion)
_BLANK_PHOTO = SurveyPhoto("", 0, "", "", 0, UNKNOWN)


@dataclass(frozen=True)
class Release:
    """What may be given out. Tables, reports and files are made from this alone."""

    records: list[Record]
    title: str
    higher_taxa: ByGenus
    country: str
    hidden_photos: Mapping[str, list[str]]
    """The digests of withheld records' photos, by occurrence id. Only their pixels may go out."""


class Withholding:
    def __init__(self, store: RecordStore) -> None:
        self._store = store
        self._rare = RareSpecies(store)

    def release(
        self,
        records: Iterable[Record],
        title: str = "",
        higher_taxa: ByGenus | None = None,
        country: str = "",
    ) -> Release:
        """Each specimen goes out once. Withheld ones are last, or their place would show a site."""
        shown, hidden = list[Record](), list[Record]()
        firsts: dict[str, Record] = {}
        for record in records:
            firsts.setdefault(record.occurrence_id, record)
        for record in firsts.values():
            (hidden if self.applies_to(record) else shown).append(record)
        sites = {place for each in hidden for place in (each.site, each.locality)}
        # “Devils Gulch” gives away “Devils Gulch north”.
        places = Phrases([*sites, *(w for it in sites for w in words_in(it) if _is_telling(w))])
        # The title may be the only thing that names such a place.
        is_unnamed = {it.site for it in hidden} - ({it.site for it in shown} - {NO_SITE})
        hidden.sort(key=lambda record: record.occurrence_id)
        released = [*map(self._without_rare_guesses, shown), *map(_blurred, hidden)]
        if hidden:  # A survey or a model may be called after its site.
            released = [_without_places(record, places) for record in released]
        return Release(
            released,
            "Survey" if title and (is_unnamed or places.occur_in(title)) else title,
            higher_taxa_in(self._store.workspace, higher_taxa or {}),
            country,
            {record.occurrence_id: record.digests for record in hidden},
        )

    def applies_to(self, record: Record) -> bool:
        return bool(self._rare) and (
            self._may_be_rare(record, [record.suggestion] if record.suggestion else [])
            or not self._photos_at_risk.isdisjoint(record.digests)
        )

    def anonymous(self, scores: Scores, beside: Sequence[Scores] = ()) -> Scores:
        """Photos' scores without their paths, if any may be of a rare species.

        All lose theirs, since a row's neighbours would show which folder it came from. So do those
        that go out `beside` such scores, since the same photo could be looked up there.
        """
        if scores.draw_keys and any(map(self._may_hold_rare, [scores, *beside])):
            return scores.anonymised(map(anonymous_id, scores.ids, scores.draw_keys))
        return scores

    def _may_hold_rare(self, scores: Scores) -> bool:
        if not (self._rare and scores.draw_keys):
            return False
        names = [*scores.ids, *(scores.classes[at] for at in set(scores.best.tolist()))]
        names += filter(None, set(scores.label_names))
        return self._rare.occur_in(*names) or not self._photos_at_risk.isdisjoint(scores.draw_keys)

    def _may_be_rare(self, record: Record, suggestions: Sequence[Suggestion]) -> bool:
        """The model's guesses count until a person has firmly said which species it is."""
        texts = [*record.given_names, record.specimen, record.comment, record.site, record.locality]
        texts += [photo.file for photo in record.photos]
        if not _is_settled(record):
            if any(self._rare.may_include(each.name) for each in record.determinations):
                return True
            texts += [each.suggested for each in record.determinations]
            texts += [name for each in suggestions for name in each.names]
        return self._rare.occur_in(*texts)

    @cached_property
    def _photos_at_risk(self) -> set[str]:
        """A photo has one occurrence id, so what one survey withholds, all must."""
        named = determinations_in(self._store).items()
        digests = {digest for digest, each in named if self._rare.occur_in(each.name.text)}
        for survey in every_survey(self._store):
            for record in survey.records:
                made = [
                    survey.scored[at].suggestion for at in record.digests if at in survey.scored
                ]
                if self._may_be_rare(record, made):
                    digests.update(record.digests)
            digests.update(at for record in self._look_alikes(survey) for at in record.digests)
        return digests

    def _look_alikes(self, survey: StoredSurvey) -> list[Record]:
        """Those that the survey may offer a rare name for, since it has learnt that name."""
        unsettled = [record for record in survey.records if not _is_settled(record)]
        if not (unsettled and self._rare.occur_in(*(name.text for name in survey.given_names))):
            return []
        likeness = Likeness(survey)
        return [it for it in unsettled if self._rare.occur_in(*likeness.possible_names(it))]

    def _without_rare_guesses(self, record: Record) -> Record:
        """A person has overruled them, but a reader would still go and look."""
        if not self._rare:
            return record

        def kept(text: str) -> str:
            return "" if self._rare.occur_in(text) else text

        given = tuple(replace(d, suggested=kept(d.suggested)) for d in record.determinations)
        if (guess := record.suggestion) is None or not kept(guess.best):
            return replace(record, determinations=given, suggestion=None)
        guess = replace(
            guess,
            likeliest=tuple(pair for pair in guess.likeliest if kept(pair[0])),
            listed=tuple(pair for pair in guess.listed if kept(pair[0])),
            cautions=tuple(filter(kept, guess.cautions)),
            next_step=kept(guess.next_step),
            taxa=guess.taxa and kept(guess.taxa),
            in_short=kept(guess.in_short),
            best_excluded=kept(guess.best_excluded),
        )
        return replace(record, determinations=given, suggestion=guess)


def _is_telling(word: str) -> bool:
    return len(word) > 3 and word.isalpha()


def _is_settled(record: Record) -> bool:
    """Whether a person has said beyond doubt which species it is, by a name that says so."""
    if not (record.is_confirmed and (given := record.determination) and given.name.is_firm):
        return False
    is_binomial = given.name.epithet and not given.name.genus.endswith(".")
    return bool(is_binomial or (record.suggestion and given.name.text in record.suggestion.names))


def _blurred(record: Record) -> Record:
    """Made anew from what is safe, so that a field which is added later cannot slip through."""
    taken, blurred = record.whereabouts, Whereabouts(record.whereabouts.date)
    if taken.latitude is not None and taken.longitude is not None:
        # Without its time of day, which would place it between its neighbours.
        centre = _centre(taken.latitude, 90), _centre(taken.longitude, 180)
        radius = _HALF_A_DIAGONAL_IN_METRES + 1000 * int((taken.uncertainty or 0) // 1000)
        blurred = Whereabouts(taken.date, *centre, "", radius)
    return Record(
        record.occurrence_id,
        record.occurrence_id[-12:],
        (_BLANK_PHOTO,) * len(record.photos),
        record.determinations,
        record.suggestion,
        blurred,
        count=record.count,
        mark=record.mark,
        refused=record.refused,
        recorder=record.recorder,
        common_name=record.common_name,
        is_withheld=True,
    )


def _centre(degrees: float, most: int) -> float:
    """Of a fixed grid's square. Random noise could be averaged away over several exports."""
    square = min(math.floor(degrees * _SQUARES_PER_DEGREE), most * _SQUARES_PER_DEGREE - 1)
    return round((square + 0.5) / _SQUARES_PER_DEGREE, 2)


def _without_places(record: Record, places: Phrases) -> Record:
    def neutral(made: _Made) -> _Made:
        return replace(made, model="a model") if places.occur_in(made.model) else made

    suggestion = record.suggestion and neutral(record.suggestion)
    return replace(
        record, determinations=tuple(map(neutral, record.determinations)), suggestion=suggestion
    )
