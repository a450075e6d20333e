"""The open photos, sorted into contact sheets that can each be named with one press."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from shortlist.core.names.doubt import is_firm
from shortlist.core.rejection.familiarity import likeness_to
from shortlist.data.store.surveys import Entry
from shortlist.workflows.identify.known_photos import KnownPhotos
from shortlist.workflows.surveys.survey import GREEN, Survey

PHOTOS_ON_A_SHEET = 24
_MOST_LIKE = 12
_NAMES_OF_THE_MODEL, _NEW_NAMES = 5, 6
Kind = Literal["species", "group", "perhaps", "odd", "single", "like"]
_ORDER: tuple[Kind, ...] = ("species", "group", "perhaps", "odd", "single")


@dataclass(frozen=True)
class Sheet:
    kind: Kind
    subject: str
    """A name, a group's number or a photo's."""
    photos: Sequence[Entry]
    """The least sure is last."""
    unticked: frozenset[int] = frozenset()

    @property
    def key(self) -> str:
        return f"{self.kind}-{self.subject}"

    @property
    def shown(self) -> Sequence[Entry]:
        """Only these are named by a press, since nobody has looked at the rest."""
        return self.photos[:PHOTOS_ON_A_SHEET]

    @property
    def name(self) -> str:
        """The one to confirm. A doubtful sheet has none, so that a person has to choose."""
        return self.subject if self.kind in ("species", "like") else ""


def sheets_of(survey: Survey) -> list[Sheet]:
    """The sure ones first, and of each kind the largest."""
    sizes = Counter(entry.look_alikes for entry in survey.open if not entry.mark)
    sorted_into: dict[tuple[Kind, str], list[Entry]] = defaultdict(list)
    for entry in sorted(survey.open, key=lambda entry: -entry.probability):
        sorted_into[_sheet_for(entry, sizes[entry.look_alikes])].append(entry)
    sheets = [Sheet(kind, subject, photos) for (kind, subject), photos in sorted_into.items()]
    return sorted(sheets, key=lambda s: (_ORDER.index(s.kind), -len(s.photos), s.photos[0].best))


def _sheet_for(entry: Entry, group_size: int) -> tuple[Kind, str]:
    if entry.mark:
        return "odd", entry.best
    if entry.verdict == GREEN:
        return "species", entry.best
    if entry.look_alikes and group_size > 1:
        return "group", str(entry.look_alikes)
    if entry.verdict != "unfamiliar":
        return "perhaps", entry.best
    return "single", str(entry.id)


def names_to_offer(survey: Survey, photos: Sequence[Entry]) -> list[tuple[str, float]]:
    """The model's likeliest names for these photos together, with their mean probabilities."""
    totals: dict[str, float] = defaultdict(float)
    for suggestion in survey.files.suggestions(photos):
        for name, probability in suggestion.candidates:
            totals[name] += probability / len(photos)
    return sorted(totals.items(), key=lambda pair: -pair[1])[:_NAMES_OF_THE_MODEL]


def new_names(survey: Survey) -> list[str]:
    """The latest names given that the model lacks, so that nobody types one twice."""
    classes = set(survey.classes)
    lacking = (name for name in survey.given_names if name not in classes)
    return [name for name in lacking if is_firm(name, survey.classes)][:_NEW_NAMES]


def named_as(survey: Survey, name: str) -> list[Entry]:
    return [e for e in survey.photos if e.id in survey.determined and survey.state_of(e) == name]


def more_like(survey: Survey, known: KnownPhotos, name: str) -> Sheet | None:
    """The open photos nearest to those given this name. Only those that are alike are ticked."""
    named = named_as(survey, name)
    examples = [entry for entry in named if entry.best != name] or named
    if not examples or not survey.open:
        return None
    features = (survey.files.features([e.id for e in each]) for each in (survey.open, examples))
    likeness, is_alike = likeness_to(known.discriminant, *features)
    nearest = np.argsort(-likeness, kind="stable")[:_MOST_LIKE].tolist()
    unticked = frozenset(survey.open[at].id for at in nearest if not is_alike[at])
    return Sheet("like", name, [survey.open[at] for at in nearest], unticked)
