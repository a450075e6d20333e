"""What the user is told when a job that adds to the workspace has ended."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Report:
    summary: str
    dataset_id: str | None = None
    problems: Mapping[str, Sequence[object]] = field(default_factory=dict)
    """What was left out, under a heading each."""
    model: str | None = None
    advice: Sequence[str] = ()
    tables: Mapping[str, Sequence[Mapping[str, object]]] = field(default_factory=dict)
    """Under a title each."""


@dataclass(frozen=True)
class Change:
    """One species' photos, each scored by an earlier and a new model that had not seen it."""

    name: str
    photos: int
    right_before: int
    right_now: int
    right_in_both: int
