"""Tables that give each person's answer, tallied into votes."""

import re

import numpy as np

from shortlist.core.names.class_names import name_key, some_of
from shortlist.core.numerics.arrays import frozen
from shortlist.core.scores.validation import means_missing
from shortlist.data import limits
from shortlist.data.scores.draft import Draft
from shortlist.data.tables.roles import HEADERS
from shortlist.data.tables.table import Coded, Table, header_key

_PEOPLE = "annotator|voter|rater|worker|label+er|observer|expert|reviewer|judge|coder|user|student"
_A_PERSON = re.compile(rf"({_PEOPLE})(id|name)?")
_ONE_OF_THEM = re.compile(rf"({_PEOPLE})(\d+|[a-z])|(vote|answer|randomlabel)\d+")
_CODED = re.compile(r"[arw]\d+")
_IDS = (*HEADERS["id"], "task", "task id", "item", "item id", "subject id", "example")


def draft_from_ballots(table: Table, within: limits.ScoreLimits) -> Draft | None:
    """None unless it has a column for each person, or a row for each person's answer."""
    keys, ids = [*map(header_key, table.names)], table.find(*_IDS)
    answers = table.find("answer", "annotation", "vote", "choice", "label", "species")
    is_long = ids and answers and any(map(_A_PERSON.fullmatch, keys))
    if is_long and _repeats(table, ids[0]) and not _has_fractions(table):
        samples = table.coded(ids[0])
        votes = list(zip(samples.codes.tolist(), table.text(answers[0]), strict=True))
        draft = _tallied(votes, len(samples.texts), "Each row is", within)
        draft.ids = samples.texts
        return draft
    people = [at for at, key in enumerate(keys) if _ONE_OF_THEM.fullmatch(key)]
    people = people or _coded_people(table, keys)
    if len(people) < 2 or _has_fractions(table):
        return None
    votes = [vote for at in people for vote in enumerate(table.text(at))]
    what = f"Each of {some_of([table.names[at] for at in people], 3)} is"
    draft, labels = _tallied(votes, len(table.cells), what, within), table.find(*HEADERS["label"])
    draft.ids, draft.labels = (table.text(found[0]) if found else None for found in (ids, labels))
    return draft


def _repeats(table: Table, column: int) -> bool:
    return bool(table.cells.iloc[:, column].duplicated().any())


def _has_fractions(table: Table) -> bool:
    return any(
        re.fullmatch(r"0[.,]\d*[1-9]\d*", str(c)) for c in table.cells.head(20).to_numpy().flat
    )


def _coded_people(table: Table, keys: list[str]) -> list[int]:
    """A1 and A2 could be classes too, but then each row's votes would add up alike."""
    found = [at for at, key in enumerate(keys) if _CODED.fullmatch(key)]
    rows = list(zip(*(table.text(at) for at in found), strict=True))
    sums = {sum(map(int, row)) if all(map(str.isdecimal, row)) else -1 for row in rows}
    return found if len(sums) > 1 or sums == {-1} else []


def _tallied(votes: list[tuple[int, str]], n: int, what: str, within: limits.ScoreLimits) -> Draft:
    cast = [(row, name.removesuffix(".0")) for row, name in votes if not means_missing(name)]
    spelling = {name_key(name): name for name in reversed(Coded.of([it for _, it in cast]).texts)}
    keys = sorted(spelling)
    if keys and all(key.isdecimal() and len(key) < 6 for key in keys):
        keys = sorted({*keys, *map(str, range(max(map(int, keys)) * ("0" in keys)))}, key=int)
    limits.check(n * len(keys), within.table_cells, "cells when tallied", limits.SMALLER_TABLE)
    column_of, counts = {key: at for at, key in enumerate(keys)}, np.zeros((n, len(keys)))
    for row, name in cast:
        counts[row, column_of[name_key(name)]] += 1
    notice = f"{what} read as one person’s answer, and the answers are tallied."
    return Draft(frozen(counts), classes=[spelling.get(key, key) for key in keys], notices=[notice])
