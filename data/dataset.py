"""A dataset: scores, with their pictures and where they came from."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from shortlist.core import InputError, Regrouping, Scores
from shortlist.core.numerics.arrays import Floats, Ints
from shortlist.data.photos.pictures import Pictures


@dataclass(frozen=True)
class Origin:
    """The dataset whose classes were added together to make another."""

    dataset: str
    steps: tuple[Regrouping, ...]
    """All of them, from the first dataset in the line."""

    @staticmethod
    def from_document(document: dict[str, Any] | None) -> Origin | None:
        if document is None:
            return None
        try:
            steps = (
                {key: tuple(values) for key, values in step.items()} for step in document["steps"]
            )
            return Origin(str(document["dataset"]), tuple(Regrouping(**step) for step in steps))
        except (KeyError, TypeError, AttributeError) as error:
            raise InputError("The dataset’s record is damaged. Delete the dataset.") from error


@dataclass(frozen=True, eq=False)
class Dataset:
    id: str
    """What a link names it by. It always stands for the same scores."""
    name: str
    provenance: str
    """One or two plain sentences."""
    scores: Scores
    pictures: Pictures = field(default_factory=dict[int, bytes])
    model: str | None = None
    """The model that scored it here, if one did."""
    exact: bool = False
    """Whether the probabilities are the true ones, as in a constructed example."""
    all_labels: Ints | None = None
    """Where `scores` leaves out the labels of photos that could not be scored out of fold."""
    origin: Origin | None = None
    features: Callable[[], Floats] | None = None
    """Reads what the model saw in each photo, where that was kept."""

    def __post_init__(self) -> None:
        if self.features is None and self.scores.has_features:
            object.__setattr__(self, "features", lambda: self.scores.features)

    @property
    def labels(self) -> Ints | None:
        return self.scores.labels if self.all_labels is None else self.all_labels

    @property
    def digest(self) -> str:
        return self.scores.digest
