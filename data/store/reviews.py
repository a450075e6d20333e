"""What a curator has decided about a dataset's labels. The dataset itself is never changed."""

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Literal, get_args

from shortlist.core import InputError
from shortlist.data.store.atomic import atomic_file, locked

Action = Literal["keep", "relabel", "drop"]

FORMAT_VERSION = 1


@dataclass(frozen=True)
class Decision:
    action: Action
    label: str = ""
    """The new one, for a relabelling."""


@dataclass(frozen=True)
class Review:
    path: Path

    def decisions(self) -> dict[int, Decision]:
        """By row."""
        if not self.path.exists():
            return {}
        try:
            record = json.loads(self.path.read_bytes())
            if record["format"] <= FORMAT_VERSION:
                found = {
                    int(row): Decision(**fields) for row, fields in record["decisions"].items()
                }
                if any(decision.action not in get_args(Action) for decision in found.values()):
                    raise ValueError("an action is unknown")
                return found
        except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
            raise InputError(
                f"{self.path} is damaged. Restore it from a backup, or delete it to start again."
            ) from error
        raise InputError(
            f"{self.path} is in format {record['format']}, and this version of Shortlist reads up "
            f"to format {FORMAT_VERSION}. Upgrade Shortlist; the file was left as it is."
        )

    def decide(self, row: int, decision: Decision | None) -> None:
        """None takes a decision back."""
        self._change(lambda made: made | {row: decision})

    def adopt(self, decisions: Mapping[int, Decision]) -> None:
        """Take these for the rows that have none yet."""
        if decisions:
            self._change(lambda made: {**decisions, **made})

    def _change(
        self, changed: Callable[[dict[int, Decision]], Mapping[int, Decision | None]]
    ) -> None:
        with locked(self.path), atomic_file(self.path) as file:
            kept = {
                str(row): asdict(decision)
                for row, decision in changed(self.decisions()).items()
                if decision
            }
            file.write(json.dumps({"format": FORMAT_VERSION, "decisions": kept}).encode())
