"""What each column of a score table is for."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from shortlist.core import InputError
from shortlist.core.names.class_names import TIDYMODELS_PREFIX
from shortlist.core.names.matching import NameIndex
from shortlist.core.names.sample_ids import are_file_names
from shortlist.core.numerics.arrays import Floats
from shortlist.data.tables.numbers import is_whole, numbers_in
from shortlist.data.tables.table import Coded, Table, header_key

ROLES = {
    "class": "A class’s score",
    "id": "The sample’s id",
    "label": "The right name (label)",
    "group": "The specimen",
    "candidate": "A candidate’s name",
    "candidate-id": "A candidate’s id",
    "score": "A candidate’s score",
    "column": "A column of your own, such as a site",
    "feature": "Part of an embedding",
    "ignore": "Not used",
}
# Headers that announce a role, the surest first.
HEADERS = {
    "score": ("score", "probability", "prob", "confidence"),
    "candidate": (
        "candidate", "species", "scientific name", "taxon", "prediction", "classification",
        "name", "genus", "family", "order", "class", "common name",
    ),
    "candidate-id": ("candidate id", "species id", "plantnet species id", "taxon id", "class id"),
    "id": (
        "id", "ids", "sample id", "observation id", "image id", "file name", "file", "path",
        "image name", "image path", "file path", "photo name", "image", "img", "photo", "sample",
        "observation", "obs id", "media id", "begin path", "begin file",
    ),
    "label": (
        "true label", "true class", "true species", "truth", "ground truth", "y true", "actual",
        "determination", "label", "labels", "target",
    ),
    "group": ("group", "specimen", "specimen id"),
}  # fmt: skip
# Where no candidates are listed, these can only be the label.
OTHER_LABEL_HEADERS = ("species", "scientific name", "taxon", "class")
_FEATURE = re.compile(r"(feat(ure)?|emb(ed(ding)?)?)s?\d+")
_BOX = re.compile(r"[xy](min|max)$|bbox|box(es)?$|track(ing)?id$|det(ection|ector)?conf")
_BOOKKEEPING = (
    "index", "row", "fold", "split", "year", "total", "sum", "n", "count", "votes", "weight",
    "latitude", "longitude", "lat", "lon", "confidence", "entropy", "loss", "prediction", "pred",
    "row index",
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Layout:
    table: Table
    roles: list[str]
    numbers: dict[int, Floats]
    """The values of the columns that hold scores."""

    @property
    def is_long(self) -> bool:
        """Whether it lists candidates, and has no column per class."""
        return "candidate" in self.roles or "score" in self.roles

    def columns(self, role: str) -> list[int]:
        return [at for at, given in enumerate(self.roles) if given == role]

    def text(self, role: str) -> list[str] | None:
        return self.table.text(self.roles.index(role)) if role in self.roles else None

    def coded(self, role: str) -> Coded | None:
        return self.table.coded(self.roles.index(role)) if role in self.roles else None


def lay_out(table: Table, chosen: Mapping[str | int, str], *, logits: bool) -> Layout:
    """Take the roles that the user chose, by header or position, and work out the others."""
    roles = _chosen_roles(table, chosen)
    numbers = cache(partial(numbers_in, table))
    columns = range(len(table.names))

    def numeric(at: int) -> bool:
        return bool(np.isnan(numbers(at)).mean() <= 0.5)

    def fractional(at: int) -> bool:
        return numeric(at) and not is_whole(numbers(at))

    def claim(role: str, candidates: list[int]) -> None:
        free = [at for at in candidates if at not in roles]
        if free and role not in roles.values():
            roles[free[0]] = role

    def named(*headers: str) -> list[int]:
        # A class may be called "target" or "file", but then its column holds fractions.
        return [at for at in table.find(*headers) if not fractional(at)]

    features = [at for at in columns if _FEATURE.fullmatch(header_key(table.names[at]))]
    roles = dict.fromkeys(features * (len(features) > 1), "feature") | roles
    if "class" not in roles.values():
        roles = _ranked_pairs(table, fractional) | roles
    ids = [at for at in named(*HEADERS["id"]) if not _are_folds(table, at)]
    score = table.find(*HEADERS["score"])
    candidates = named(*HEADERS["candidate"]) or named(*HEADERS["candidate-id"])
    if score and ids and not candidates and table.cells.iloc[:, ids[0]].duplicated().any():
        candidates = named("label")  # As the pipelines of transformers call them.
    shares = [at for at in columns if fractional(at) and np.nanmax(np.abs(numbers(at))) <= 1]
    shares = [at for at in shares if roles.get(at) not in ("column", "feature")]
    long = bool({"candidate", "score"} & set(roles.values())) or bool(
        score and candidates and len({*shares} - {*score}) < 2 and "class" not in roles.values()
    )
    if long:
        claim("score", score)
        claim("candidate", candidates)
        claim("candidate-id", table.find(*HEADERS["candidate-id"]))
    claim("id", ids)
    caret = ("obs",) * bool(table.find("pred"))
    labels = named(*HEADERS["label"], *caret, *OTHER_LABEL_HEADERS * (not long))
    claim("label", [at for at in labels if not _is_a_detectors(table, at, roles)])
    claim("group", named(*HEADERS["group"]))
    unnamed = [at for at in columns if not table.names[at] or table.names[at] == "Unnamed: 0"]
    claim("id", [at for at in unnamed if not fractional(at)])
    if "id" not in roles.values():
        claim("id", [at for at in columns if not numeric(at) and are_file_names(table.text(at))])

    free = [at for at in columns if at not in roles]
    classes = (
        [] if long else [at for at in free if numeric(at) and (at not in unnamed or fractional(at))]
    )
    marked = [at for at in classes if table.names[at].startswith(TIDYMODELS_PREFIX)]
    classes = [at for at in marked if table.names[at] != f"{TIDYMODELS_PREFIX}class"] or classes
    if classes:
        known = [at for at, role in roles.items() if role == "class"]
        extras = _extra_numbers(table, {at: numbers(at) for at in classes + known}, logits)
        roles |= {at: "class" for at in classes if at not in extras}
    roles |= {at: "column" for at in free if at not in roles and at not in unnamed}
    return Layout(
        table,
        [roles.get(at, "ignore") for at in columns],
        {at: numbers(at) for at in sorted(roles) if roles[at] in ("class", "score")},
    )


def _is_a_detectors(table: Table, column: int, roles: Mapping[int, str]) -> bool:
    """Beside a box, a “label” that the classifier never gives says only what was found there."""
    if table.find("label") != [column] or not any(map(_BOX.match, map(header_key, table.names))):
        return False
    offered = [table.coded(at).texts for at, role in roles.items() if role == "candidate"]
    known = NameIndex(name for names in offered or [table.names] for name in names)
    labels = filter(None, table.coded(column).texts)
    return not any(label.isdecimal() or known.columns(label) for label in labels)


def _are_folds(table: Table, column: int) -> bool:
    """tidymodels heads its column of resamples “id”."""
    first = str(table.cells.iloc[0, column])
    return bool(re.fullmatch(r"(Fold|Repeat|Resample|Bootstrap)\d+", first))


def _ranked_pairs(table: Table, fractional: Callable[[int], bool]) -> dict[int, str]:
    """The roles of columns such as pred_1, score_1, pred_2 and score_2."""
    families: dict[str, dict[str, int]] = {}
    for at, header in enumerate(table.names):
        if found := re.fullmatch(r"(\D+)(\d+)(\D*)", header_key(header)):
            families.setdefault(found[1] + found[3], {})[found[2]] = at
    for stem, scores in families.items():
        least = 1 if stem.startswith("top") else 2
        if len(scores) < least or not re.search("score|prob|conf", stem):
            continue
        # A name says more than a number does.
        for other, names in sorted(families.items(), key=lambda family: family[0].endswith("id")):
            # If one rank lacks its name, the reader says so.
            shared = len(names.keys() & scores.keys())
            paired = other != stem and shared >= max(least, len(scores) - 1)
            if not paired or any(map(fractional, names.values())):
                continue
            is_one_hot = all({*table.text(at)} <= {"0", "1"} for at in names.values())
            if not is_one_hot:
                return dict.fromkeys(names.values(), "candidate") | dict.fromkeys(
                    scores.values(), "score"
                )
    return {}


def _chosen_roles(table: Table, chosen: Mapping[str | int, str]) -> dict[int, str]:
    roles: dict[int, str] = {}
    for column, role in chosen.items():
        found = [column] if isinstance(column, int) else table.find(column)
        if len(found) != 1 or not 0 <= found[0] < len(table.names):
            raise InputError(f"There is no one column called “{column}”. Check its header.")
        if role not in ROLES:
            raise InputError(f"A column cannot be “{role}”. Choose from {', '.join(ROLES)}.")
        if role not in ("class", "column", "feature", "ignore") and role in roles.values():
            raise InputError(f"Two columns are given the role “{role}”. Give it to one.")
        roles[found[0]] = role
    return roles


def _extra_numbers(table: Table, columns: dict[int, Floats], logits: bool) -> set[int]:
    """Numeric columns that are no classes, such as a year or the top probability."""
    values = {at: np.nan_to_num(column) for at, column in columns.items()}
    whole = {at for at, column in values.items() if is_whole(column)}
    named = set(table.find(*_BOOKKEEPING, *(h for hs in HEADERS.values() for h in hs))) & {*values}
    total = sum(values.values(), np.zeros(len(table.cells)))
    if logits:
        return named | (whole if len(values) - len(whole) >= 2 else set())

    def gap(left_out: set[int]) -> float:
        rest = total - sum(values[at].astype(np.float64) for at in left_out)
        return float(min(np.abs(rest - 1).max(), np.abs(rest / 100 - 1).max()))

    as_given = gap(set())
    if as_given < 1e-6:
        return set()
    # Leaving out the right columns makes every row add up to 1, and leaving out others does not.
    outside = {at for at, column in values.items() if column.min() < 0 or column.max() > 1}
    settings = {at for at, column in values.items() if column.min() == column.max() != 0}
    singles = [{at} for at in values]
    for suspects in ([named, outside, named | outside], singles, [named | outside | settings]):
        fits = [
            s for s in suspects if len(values) - len(s) >= 2 and gap(s) < min(0.02, as_given / 20)
        ]
        if fits and all(fit == fits[0] for fit in fits):
            return fits[0]
    if whole == values.keys():  # Votes have no sum to go by.
        sums = {at for at, column in values.items() if (2 * column == total).all()}
        return named | (sums if len(sums) == 1 and len(values) > 2 else set())
    return set()
