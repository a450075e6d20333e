"""The things that a person can say, and what they add up to."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from shortlist.core.names.taxon_names import TaxonName
from shortlist.data.metadata.whereabouts import UNKNOWN, Whereabouts

Kind = Literal[
    "named", "refused", "marked", "noted", "pooled", "moved", "removed", "site", "rare", "called"
]
OF_THE_PHOTO: tuple[Kind, ...] = ("named", "refused")
"""These hold in every survey. The others hold in one, but for “rare” and “called”."""
Mark = Literal["", "expert", "unusable"]


@dataclass(frozen=True)
class Determination:
    name: TaxonName
    suggested: str
    """The model's best name at the time."""
    model: str
    person: str
    date: str


@dataclass(frozen=True)
class Note:
    count: int | None = None
    comment: str = ""
    whereabouts: Whereabouts = UNKNOWN

    def joined(self, other: "Note") -> "Note":
        """With the other's comment too, and whatever else this one lacks."""
        comments = [self.comment, other.comment]
        if any(all(each in one for each in comments) for one in comments):
            comments = [max(comments, key=len)]
        whereabouts = self.whereabouts.otherwise(other.whereabouts)
        return Note(self.count or other.count, "; ".join(comments), whereabouts)


@dataclass(frozen=True)
class Site:
    locality: str = ""
    whereabouts: Whereabouts = UNKNOWN


class Statement(NamedTuple):
    kind: Kind
    subject: str
    """A photo's digest. For “site” it is a site's name, and for “rare” and “called” a species'."""
    value: Any
    """A `Determination` or None, a `Note`, a `Site`, whether it is rare, or else some text."""


def written(value: Any) -> str:
    return json.dumps(value, default=asdict)


@lru_cache(maxsize=50_000)
def read(kind: Kind, text: str) -> Any:
    fields = json.loads(text)
    if not isinstance(fields, dict):
        return fields
    if kind == "named":
        return Determination(TaxonName(**fields.pop("name")), **fields)
    fields["whereabouts"] = Whereabouts(**fields["whereabouts"])
    return Note(**fields) if kind == "noted" else Site(**fields)


@dataclass
class Facts:
    """What stands now, by photo, once the log has been read from its start."""

    names: dict[str, Determination] = field(default_factory=dict)
    """The latest is last."""
    named_in: dict[str, int] = field(default_factory=dict)
    """The number of the entry that gave each name."""
    refused: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    marks: dict[str, Mark] = field(default_factory=dict)
    notes: dict[str, Note] = field(default_factory=dict)
    specimens: dict[str, str] = field(default_factory=dict)
    moved_to: dict[str, str] = field(default_factory=dict)
    sites: dict[str, Site] = field(default_factory=dict)
    """By their names."""

    @property
    def in_the_survey(self) -> dict[Kind, dict[str, Any]]:
        """What a photo loses when it is removed."""
        return {
            "marked": self.marks,
            "noted": self.notes,
            "pooled": self.specimens,
            "moved": self.moved_to,
        }

    def take(self, entry: int, kind: Kind, subject: str, value: Any) -> None:
        if kind == "named":
            self.names.pop(subject, None)
            if value is not None:
                self.names[subject], self.named_in[subject] = value, entry
                self.refused[subject].discard(value.name.text)
        elif kind == "refused":
            self.refused[subject].add(value)
        elif kind == "site":
            self.sites[subject] = value
        elif kind == "removed":
            for of_photos in self.in_the_survey.values():
                of_photos.pop(subject, None)
        else:
            self.in_the_survey[kind][subject] = value
