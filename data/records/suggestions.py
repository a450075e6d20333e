"""What a model makes of a specimen. A survey keeps it, so that its page needs no model."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from functools import lru_cache

from shortlist.core.rejection.verdicts import Verdict

RULED_OUT = "You ruled out the model’s first choice. Compare the others closely."


@dataclass(frozen=True)
class Suggestion:
    verdict: Verdict
    likeliest: tuple[tuple[str, float], ...]
    """The best few names with their probabilities, whatever the rule."""
    listed: tuple[tuple[str, float], ...]
    """Those that the rule chose."""
    model: str
    rule: str = ""
    group: int = 0
    """Doubtful specimens share a number from 1 if they look alike."""
    familiarity: float | None = None
    promise: str = ""
    next_step: str = ""
    cautions: tuple[str, ...] = ()
    taxa: str | None = None
    in_short: str = ""
    excluded_mass: float | None = None
    best_excluded: str = ""
    something_else: float | None = None
    """The chance of a species that the model lacks. None if it cannot tell."""
    lists_something_else: bool = False
    ruled_out: tuple[str, ...] = ()
    """The model's names that a person has refused, and that the lists above no longer hold."""

    @property
    def best(self) -> str:
        return self.likeliest[0][0]

    @property
    def probability(self) -> float:
        return self.likeliest[0][1]

    @property
    def names(self) -> list[str]:
        """All that it points to."""
        offered = (name for name, _ in self.likeliest + self.listed)
        return [*offered, *self.ruled_out, self.best_excluded]

    def without(self, refused: Collection[str]) -> "Suggestion | None":
        """The other names gain nothing by it, since the plant may be none of them."""
        if not (ruled_out := tuple(name for name in self.names if name in refused)):
            return self
        likeliest, listed = (
            tuple(pair for pair in pairs if pair[0] not in refused)
            for pairs in (self.likeliest, self.listed)
        )
        left = replace(self, likeliest=likeliest, listed=listed, ruled_out=ruled_out)
        if self.best in refused:
            verdict = max(self.verdict, Verdict.UNSURE)
            left = replace(left, verdict=verdict, next_step=RULED_OUT, promise="")
        return replace(left, taxa=self.taxa and "", in_short="") if likeliest else None

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @staticmethod
    @lru_cache(maxsize=50_000)
    def from_json(text: str) -> "Suggestion":
        fields = json.loads(text)
        fields |= {key: tuple(map(tuple, fields[key])) for key in ("likeliest", "listed")}
        fields |= {"verdict": Verdict(fields["verdict"]), "cautions": tuple(fields["cautions"])}
        fields["ruled_out"] = tuple(fields.get("ruled_out", ()))
        return Suggestion(**fields)
