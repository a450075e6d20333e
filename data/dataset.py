"""A dataset: scores, with their pictures and where they came from."""

from dataclasses import dataclass, field

from shortlist.core import Scores
from shortlist.core.arrays import Ints
from shortlist.data.pictures import Pictures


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

    @property
    def labels(self) -> Ints | None:
        return self.scores.labels if self.all_labels is None else self.all_labels

    @property
    def digest(self) -> str:
        return self.scores.digest
