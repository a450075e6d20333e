"""One specimen as it stands now, worked out from its photos, the log and the model."""

import uuid
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from shortlist.core.rejection.verdicts import Verdict
from shortlist.data.metadata.whereabouts import UNKNOWN, Whereabouts
from shortlist.data.records.statements import Determination, Facts, Mark, Site
from shortlist.data.records.suggestions import Suggestion
from shortlist.data.records.survey_tables import SurveyPhoto
from shortlist.workflows.records.common_names import NO_COMMON_NAMES, CommonNames

NO_SITE = "No site"
MARKS: dict[Mark, str] = {"expert": "Waiting for an expert", "unusable": "Unusable"}
_OCCURRENCES = uuid.UUID("6f1d0c52-3b7e-4a49-9d55-0c2f8e7a41b3")
_UNDESCRIBED = Site()


@dataclass(frozen=True, eq=False)
class Record:
    occurrence_id: str
    specimen: str
    """Its name, or the file name of its one photo."""
    photos: tuple[SurveyPhoto, ...]
    determinations: tuple[Determination, ...]
    """One for each photo that has been named."""
    suggestion: Suggestion | None
    whereabouts: Whereabouts = UNKNOWN
    site: str = ""
    locality: str = ""
    count: int | None = None
    comment: str = ""
    mark: Mark = ""
    refused: frozenset[str] = frozenset()
    recorder: str = ""
    common_name: str = ""
    is_withheld: bool = False

    @property
    def digests(self) -> list[str]:
        return [photo.digest for photo in self.photos]

    @property
    def given_names(self) -> list[str]:
        return sorted({each.name.text for each in self.determinations})

    @property
    def determination(self) -> Determination | None:
        """There is one only if every photo was given one name."""
        if len(self.determinations) < len(self.photos):
            return None
        if len(self.photos) == 1:
            return self.determinations[0]
        if len(self.given_names) > 1:
            return None
        people = " | ".join(dict.fromkeys(d.person for d in self.determinations if d.person))
        return replace(max(self.determinations, key=lambda each: each.date), person=people)

    @property
    def name(self) -> str:
        return determination.name.text if (determination := self.determination) else ""

    @property
    def best_name(self) -> str:
        """The model's."""
        if self.suggestion:
            return self.suggestion.best
        return self.determinations[0].suggested if self.determinations else ""

    @property
    def is_sure(self) -> bool:
        """Whether the model gives it one likely species."""
        return self.suggestion is not None and self.suggestion.verdict == Verdict.ONE

    @property
    def is_open(self) -> bool:
        return not (self.mark or self.determination)

    @property
    def is_confirmed(self) -> bool:
        return not self.mark and self.determination is not None

    @property
    def disagreement(self) -> str:
        """Why it has no name, although some of its photos have."""
        if self.determination or not self.determinations:
            return ""
        if len(self.given_names) > 1:
            return f"Its photos were determined differently: {'; '.join(self.given_names)}."
        n_named = len(self.determinations)
        return (
            f"Only {n_named:,} of its {len(self.photos):,} photos "
            f"{'was' if n_named == 1 else 'were'} determined, as {self.given_names[0]}."
        )


def record_of(
    specimen: str,
    photos: Sequence[SurveyPhoto],
    facts: Facts,
    suggestion: Suggestion | None,
    recorder: str = "",
    common: CommonNames = NO_COMMON_NAMES,
) -> Record:
    """A date or position is that of a photo's note, or else the site's, or else a camera's."""
    in_order = sorted(photos, key=lambda photo: photo.file)
    digests, site = [photo.digest for photo in in_order], in_order[0].site
    notes = [facts.notes[at] for at in digests if at in facts.notes]
    described, whereabouts = facts.sites.get(site, _UNDESCRIBED), UNKNOWN
    for source in (
        *(n.whereabouts for n in notes),
        described.whereabouts,
        *(p.camera for p in in_order),
    ):
        whereabouts = source if whereabouts is UNKNOWN else whereabouts.otherwise(source)
    marks = {facts.marks.get(at, "") for at in digests}
    determinations = tuple(facts.names[at] for at in digests if at in facts.names)
    refused = frozenset(name for at in digests for name in facts.refused.get(at, ()))
    return Record(
        _occurrence_id(digests[0]),
        specimen or photos[0].file,
        tuple(photos),
        determinations,
        suggestion.without(refused) if suggestion and refused else suggestion,
        whereabouts,
        site,
        described.locality or ("" if site == NO_SITE else site),
        max((note.count for note in notes if note.count), default=None),
        "; ".join(dict.fromkeys(note.comment for note in notes if note.comment)),
        "expert" if "expert" in marks else "unusable" if marks == {"unusable"} else "",
        refused,
        recorder,
        common.of(determinations[0].name.text) if determinations else "",
    )


@lru_cache(maxsize=50_000)
def _occurrence_id(digest: str) -> str:
    """It comes from the photo's content, so it is the same in every export."""
    return uuid.uuid5(_OCCURRENCES, digest).urn
