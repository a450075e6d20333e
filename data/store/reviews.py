"""What a curator has decided about a dataset, as a log. The dataset itself is never changed."""

import datetime
import json
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Literal

import msgspec
from safetensors import SafetensorError

from shortlist.core import InputError
from shortlist.core.audit.spot_check import Draw
from shortlist.core.stored_formats import damage_as, read_versioned
from shortlist.data.store.atomic import atomic_file, locked
from shortlist.data.store.tensor_files import read_tensors, write_tensors

Action = Literal["keep", "relabel", "drop"]
About = Literal["label", "picture"]
Place = Literal[
    "", "spot check", "table", "spare", "labels", "copies", "odd ones", "map", "two models"
]

FORMAT_VERSION = 2


def _now() -> str:
    return datetime.datetime.now().astimezone().isoformat(timespec="seconds")


@dataclass(frozen=True)
class Decision:
    row: int
    action: Action
    label: str = ""
    """The new one, for a relabelling."""
    place: Place = ""
    """Where it was made. It is empty if nobody noted that."""
    about: About = "label"
    """To drop a picture, such as a spare copy, says nothing of its label."""
    id: str = field(default_factory=lambda: uuid.uuid4().hex, compare=False)
    time: str = field(default_factory=_now, compare=False)

    def made_at(self, place: Place) -> "Decision":
        is_of_picture = place in ("copies", "odd ones", "spare") and self.action != "relabel"
        is_of_picture |= (place, self.action) == ("map", "drop")
        return replace(self, place=place, about="picture" if is_of_picture else "label")


_FIELDS = {each.name for each in fields(Decision)}


@dataclass
class _Log:
    """Both lists only ever grow."""

    decisions: list[Decision]
    undone: list[str]
    compared_with: dict[str, str]

    @property
    def standing(self) -> list[Decision]:
        undone = set(self.undone)
        return [each for each in self.decisions if each.id not in undone]

    def latest_on(self, row: int) -> Decision | None:
        return next((each for each in reversed(self.standing) if each.row == row), None)


@dataclass(frozen=True)
class Review:
    path: Path

    def decisions(self) -> list[Decision]:
        """Those that have not been undone, in the order that they were made."""
        return self._read().standing

    def decide(self, decision: Decision, over: Decision | None = None) -> Decision:
        """`over` is the sample's latest decision as the person saw it. A repeat does no harm."""
        with self._changing() as log:
            if (latest := log.latest_on(decision.row)) == decision and latest:
                return latest
            if (latest and latest.id) != (over and over.id):
                raise InputError(
                    "This sample has just been changed, perhaps in another tab. Look at it again."
                )
            log.decisions.append(decision)
        return decision

    def undo(self, decision: Decision) -> None:
        with self._changing() as log:
            if decision.id in log.undone:
                return
            made = {each.id: each.about for each in log.standing if each.row == decision.row}
            alike = [key for key, about in made.items() if about == made.get(decision.id)]
            if alike[-1:] != [decision.id]:
                raise InputError(
                    "This sample has since been decided again, and that would be lost. Change it "
                    "on its card."
                )
            log.undone.append(decision.id)

    def inherit(self, original: "Review", draw: Draw | None, names: Mapping[str, str]) -> None:
        """Catch up with the dataset that this one was merged from, whose classes now have `names`.

        What was decided or undone here stands. The spot check goes on with the original's `draw`.
        """
        theirs = original._read()
        with self._changing() as log:
            log.compared_with = theirs.compared_with | log.compared_with
            if not (log.decisions or draw is None):
                write_tensors(self._draw_file, draw._asdict())
            if draw is not None and not self._draw_file.exists():
                return  # It has a spot check of its own, and copies that cannot be traced.
            inherited, known = ({each.id for each in its.decisions} for its in (theirs, log))
            ours = {(each.row, each.about) for each in log.standing if each.id not in inherited}
            log.undone += sorted(known.intersection(theirs.undone).difference(log.undone))
            log.decisions += [
                replace(each, label=names.get(each.label, each.label))
                for each in theirs.standing
                if each.id not in known and (each.row, each.about) not in ours
            ]

    def inherited_draw(self) -> Draw | None:
        if not self._draw_file.exists():
            return None
        try:
            return Draw(*read_tensors(self._draw_file, *Draw._fields))
        except (OSError, ValueError, SafetensorError) as error:
            raise InputError(
                f"{self._draw_file} is damaged. Restore it from a backup, or delete it and "
                f"{self.path.name} to start again."
            ) from error

    def compared_with(self) -> dict[str, str]:
        """The ids of the datasets that were chosen as its "votes", and to set it "against"."""
        return self._read().compared_with

    def compare_with(self, role: str, dataset_id: str) -> None:
        with self._changing() as log:
            log.compared_with[role] = dataset_id

    @property
    def _draw_file(self) -> Path:
        return self.path.with_suffix(".draw")

    @contextmanager
    def _changing(self) -> Iterator[_Log]:
        with locked(self.path):
            yield (log := self._read())
            with atomic_file(self.path) as file:
                file.write(json.dumps({"format": FORMAT_VERSION, **asdict(log)}).encode())

    def _read(self) -> _Log:
        if not self.path.exists():
            return _Log([], [], {})
        remedy = "Restore it from a backup, or delete it to start again."
        with damage_as(InputError(f"{self.path} is damaged. {remedy}")):
            record = read_versioned(self.path.read_bytes(), self.path, FORMAT_VERSION)
            if record["format"] == 1:
                by_row = msgspec.convert(record["decisions"], dict[str, dict[str, str]]).items()
                found = [{"row": int(row), "id": row, "time": ""} | its for row, its in by_row]
                record = {"decisions": found, "undone": [], "compared_with": {}}
            log = msgspec.convert(record, _Log)
            # msgspec would pass over a misspelt field, and the next save would lose its value.
            if any(each.keys() - _FIELDS for each in record["decisions"]):
                raise ValueError("a decision has an unknown field")
            return log
