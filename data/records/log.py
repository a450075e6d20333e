"""What people said, in order. An entry is one press, and is appended but never changed."""

import datetime
import uuid
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from shortlist.core import InputError
from shortlist.data.records.database import AMONG, Database, listed
from shortlist.data.records.statements import OF_THE_PHOTO, Facts, Kind, Statement, read, written
from shortlist.data.store.ids import unused_name

_NOT_UNDONE = "number NOT IN (SELECT undoes FROM entries WHERE undoes NOT NULL)"
_STANDING = f"statements JOIN entries ON number = entry WHERE {_NOT_UNDONE}"
_HOLDS_IN = f"(survey = ? OR kind IN {OF_THE_PHOTO})"


class BuiltOnError(InputError):
    """A step cannot be undone, because a later one would be lost with it."""


def _now() -> str:
    return datetime.datetime.now().astimezone().isoformat(timespec="seconds")


@dataclass(frozen=True)
class Entry:
    statements: Sequence[Statement]
    survey: str = ""
    visit: str = ""
    person: str = ""
    is_step: bool = False
    """Whether Undo offers it."""
    id: str = field(default_factory=lambda: uuid.uuid4().hex)
    """An entry that is sent twice is appended once."""
    time: str = field(default_factory=_now)
    undoes: int | None = None
    number: int = 0
    """Its place in the log, once it is there."""


@dataclass(frozen=True)
class Log:
    _database: Database

    @property
    def end(self) -> int:
        """The number of the latest entry."""
        return int(self._database.select("max(number) FROM entries")[0][0] or 0)

    @property
    def last_person(self) -> str:
        rows = self._database.select(
            "person FROM entries WHERE person != '' ORDER BY number DESC LIMIT 1"
        )
        return str(rows[0][0]) if rows else ""

    def append(self, entry: Entry) -> int:
        row = entry.id, entry.survey, entry.visit, entry.person, entry.time, entry.is_step
        with self._database.changing() as connection:
            put = "INSERT OR IGNORE INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)"
            connection.execute(put, (*row, entry.undoes))
            find = "number FROM entries WHERE id = ? OR undoes = ?"
            number: int = self._database.select(find, entry.id, entry.undoes)[0][0]
            connection.executemany(
                "INSERT OR IGNORE INTO statements VALUES (?, ?, ?, ?)",
                [(number, kind, about, written(value)) for kind, about, value in entry.statements],
            )
        return number

    def check_unchanged(self, entry: Entry, since: int) -> None:
        """Refuse what a person decided on a page that another visit has outdated."""
        if self._database.select(
            f"1 FROM {_STANDING} AND {_HOLDS_IN} AND subject {AMONG} AND number > ? AND visit != ?",
            entry.survey,
            listed(each.subject for each in entry.statements),
            since,
            entry.visit,
        ):
            raise InputError("That has just been changed in another tab. Look at it again first.")

    def undo(self, entry: Entry, visit: str, person: str) -> None:
        """Undoing an entry twice is harmless."""
        with self._database.changing():
            if self._database.select("1 FROM entries WHERE undoes = ?", entry.number):
                return
            kinds = {(kind, subject) for kind, subject, _ in entry.statements if kind != "refused"}
            for kind, subject, other in self._database.select(
                f"kind, subject, person FROM {_STANDING} AND {_HOLDS_IN} AND number > ? "
                "ORDER BY number DESC",
                entry.survey,
                entry.number,
            ):
                # Whatever was said of a specimen's photo was said of that specimen.
                if (kind, subject) in kinds or ("pooled", subject) in kinds:
                    raise BuiltOnError(
                        f"{other or 'Somebody'} has since changed the same photo or site, and that "
                        "would be lost. To overrule it, make the change yourself."
                    )
            self.append(Entry((), entry.survey, visit, person, undoes=entry.number))

    def entry(self, number: int) -> Entry:
        columns = "survey, visit, person, is_step, id, time, undoes, number"
        with self._database.reading():
            (row,) = self._database.select(f"{columns} FROM entries WHERE number = ?", number)
            rows = self._database.select(
                "kind, subject, value FROM statements WHERE entry = ? ORDER BY rowid", number
            )
        return Entry([Statement(kind, about, read(kind, text)) for kind, about, text in rows], *row)

    def last_step(self, survey: str, visit: str, began: int, passed: Iterable[int]) -> Entry | None:
        """Of those that the visit took itself, or that were there when it `began`."""
        ((number,),) = self._database.select(
            f"max(number) FROM entries WHERE {_NOT_UNDONE} AND is_step AND survey = ? "
            f"AND (visit = ? OR number <= ?) AND number NOT {AMONG}",
            survey,
            visit,
            began,
            listed(passed),
        )
        return self.entry(number) if number else None

    def facts(self, survey: str, digests: Iterable[str]) -> Facts:
        """What stands now of these photos, and of the survey's sites."""
        facts = Facts()
        for entry, kind, subject, text in self._database.select(
            f"entry, kind, subject, value FROM {_STANDING} AND {_HOLDS_IN} "
            f"AND (kind = 'site' OR subject {AMONG}) ORDER BY entry",
            survey,
            listed(digests),
        ):
            facts.take(entry, kind, subject, read(kind, text))
        return facts

    def ever_named(self) -> set[str]:
        """Also the photos whose name has been taken back."""
        return {
            row[0] for row in self._database.select("subject FROM statements WHERE kind = 'named'")
        }

    def rare_species(self) -> list[str]:
        rows = self._database.select(
            f"subject, value FROM {_STANDING} AND kind = 'rare' ORDER BY entry"
        )
        return sorted(name for name, text in dict(rows).items() if read("rare", text))

    def set_rare(self, names: Iterable[str], *, rare: bool = True) -> None:
        """It is no step, so that no Undo can give a place away."""
        if statements := [Statement("rare", name, rare) for name in names]:
            self.append(Entry(statements))

    def common_names(self) -> dict[str, str]:
        """Those that people have typed, by the scientific name."""
        query = f"subject, value FROM {_STANDING} AND kind = 'called' ORDER BY entry"
        return {name: read("called", text) for name, text in self._database.select(query)}

    def set_common_names(self, by_name: Mapping[str, str]) -> None:
        if statements := [Statement("called", *pair) for pair in by_name.items()]:
            self.append(Entry(statements))

    def erase(self, survey: str) -> None:
        """What held only in a survey goes when that is deleted."""
        self._database.change(
            f"DELETE FROM statements WHERE kind NOT IN {OF_THE_PHOTO} "
            "AND entry IN (SELECT number FROM entries WHERE survey = ?)",
            survey,
        )

    def merge(self, other: "Log", survey: str, digests: Iterable[str]) -> None:
        """Take what the other log says of a survey and its photos.

        What was said here stands, unless the other log knew of it.
        """
        digests = set(digests)
        known_here, known_there = self._ids(), other._ids()
        kept = {about: key for about, key in self._latest(survey).items() if key not in known_there}
        pooled_here, numbers = self.facts(survey, digests).specimens, dict[int | None, int]()
        for (number,) in other._database.select("number FROM entries ORDER BY number"):
            entry = other.entry(number)
            statements = [
                each
                for each in entry.statements
                if (each.subject in digests or each.kind == "site")
                and (entry.survey == survey or each.kind in OF_THE_PHOTO)
                and (each.kind, each.subject) not in kept
            ]
            if statements or entry.undoes in numbers:
                numbers[number] = self.append(
                    replace(entry, statements=statements, undoes=numbers.get(entry.undoes))
                )
        here, there = self.facts(survey, digests), other.facts(survey, digests)
        if renamed := _kept_apart(here.specimens, pooled_here, there.specimens):
            self.append(Entry(renamed, survey))
        for (kind, at), key in other._latest(survey).items():
            value = there.in_the_survey.get(kind, {}).get(at)
            ours = here.in_the_survey.get(kind, {}).get(at)
            # A photo that was removed here comes back as it was, and two people's notes are joined.
            if value and ours is None and (removal := kept.get(("removed", at))):
                self.append(
                    Entry([Statement(kind, at, value)], survey, id=f"{key} {removal} {kind} {at}")
                )
            elif (
                value and ours and kind == "noted" and (kind, at) in kept and key not in known_here
            ):
                note = Statement(kind, at, ours.joined(value))
                self.append(Entry([note], survey, id=f"{key} joined"))

    def _ids(self) -> set[str]:
        return {row[0] for row in self._database.select("id FROM entries")}

    def _latest(self, survey: str) -> dict[tuple[Kind, str], str]:
        """The id of the last entry that stands, for each kind of statement and subject."""
        query = f"kind, subject, id FROM {_STANDING} AND {_HOLDS_IN} ORDER BY entry"
        return {(kind, about): key for kind, about, key in self._database.select(query, survey)}


def _kept_apart(
    merged: dict[str, str], ours: dict[str, str], theirs: dict[str, str]
) -> list[Statement]:
    """Two people may each call a plant “1”. With no photo in common, they are two plants."""
    shared = {name for at, name in ours.items() if theirs.get(at) == name}
    still_ours = {name for at, name in ours.items() if name and merged.get(at) == name}
    free = {name: unused_name(name, merged.values()) for name in still_ours - shared}
    return [
        Statement("pooled", at, free[name])
        for at, name in theirs.items()
        if name in free and merged.get(at) == name
    ]
