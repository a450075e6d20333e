"""One sample's card: its verdict, picture, list and near misses."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from math import fsum

from markupsafe import Markup, escape

from shortlist.core import Scores, Sets, Taxonomy
from shortlist.core.names.class_names import MERGED_BY
from shortlist.core.names.species import SpeciesName, are_scientific
from shortlist.core.numerics.arrays import Ints
from shortlist.ui.cards.rendering import render
from shortlist.workflows.records.common_names import NO_COMMON_NAMES, CommonNames

PictureOf = Callable[[int], str | None]
"""The address of a row's picture, if it has one."""
MOST_NAMES = 10
_NEAR_MISSES = 3
_ITALIC, _COMMON = Markup("<em>{}</em>"), Markup(" <small>({})</small>")


@dataclass(frozen=True)
class _Candidate:
    name: Markup
    probability: float
    is_label: bool
    references: Sequence[str]
    is_something_else: bool


class NameList:
    """What a card shows of one set. `references` gives photos of a class, by its column."""

    def __init__(
        self,
        sets: Sets,
        row: int,
        references: Callable[[int], Sequence[str]] = lambda column: (),
        common: CommonNames = NO_COMMON_NAMES,
        last_is_something_else: bool = False,
        refused: Collection[str] = (),
        least: float = 0,
    ) -> None:
        """A name under `least` gets no row, unless it is the first."""
        sample, members = sets.scores.take([row]), sets[row].tolist()
        probs, label = sample.to_dense()[0], -1 if sample.labels is None else sample.labels[0]
        names = sample.classes[: sample.n_classes - last_is_something_else]

        def candidate(column: int) -> _Candidate:
            if column == len(names):
                return _Candidate(
                    escape(sample.classes[column]), float(probs[column]), False, (), True
                )
            name = name_html(sample.classes[column], names)
            if also_called := common.of(sample.classes[column]):
                name += _COMMON.format(also_called)
            return _Candidate(
                name, float(probs[column]), column == label, references(column), False
            )

        members = [column for column in members if sample.classes[column] not in refused]
        room = max(0, min(_NEAR_MISSES, MOST_NAMES - len(members)))
        best = sample.top(MOST_NAMES + _NEAR_MISSES)[0][0].tolist()
        near = [c for c in best if c >= 0 and c not in members and probs[c] > least]
        near = [column for column in near if sample.classes[column] not in refused]
        self.size = len(members)
        self.mass = 1.0 if self.size == sample.n_classes else fsum(probs[members].tolist())
        shown = members[:1] + [c for c in members[1:MOST_NAMES] if probs[c] >= least]
        self.shown = list(map(candidate, shown))
        self.near_misses = list(map(candidate, near[:room]))
        is_left_out = last_is_something_else and len(names) not in (*shown, *near[:room])
        if is_left_out and probs[len(names)] >= least:
            (self.shown if len(names) in members else self.near_misses).append(
                candidate(len(names))
            )
        self.unlisted = float(sample.unlisted[0])


def sample_name(scores: Scores, row: int) -> str:
    return "Row " * (not scores.has_ids) + scores.ids[row]


def card_html(
    sets: Sets,
    row: int,
    picture: str | None,
    *,
    rejected: bool | None,
    large: bool = False,
    taxonomy: Taxonomy | None = None,
) -> Markup:
    sample = sets.scores.take([row])
    label = -1 if sample.labels is None else int(sample.labels[0])
    shorter = taxonomy is not None and len(taxonomy.fewest_nodes(sets[row])) < sets.sizes[row]
    return render(
        "sample",
        name=sample_name(sample, 0),
        jpeg=picture,
        list=NameList(sets, row),
        label=name_html(sample.classes[label], sample.classes) if label >= 0 else None,
        missed=label not in sets[row],
        taxa=taxa_html(taxonomy, sets[row]) if taxonomy and shorter else "",
        rejected=rejected,
        large=large,
    )


def taxa_html(taxonomy: Taxonomy, columns: Ints) -> Markup:
    """The set in its fewest nodes. Of the groups, a genus is in italics and a family is not."""
    nodes, phrases = taxonomy.fewest_nodes(columns), []
    for name, size in nodes[:MOST_NAMES]:
        phrase = taxonomy.phrase(name, size)
        if size == 1:
            phrase = name_html(name, taxonomy.classes)
        elif name and taxonomy.unit == "species" and name in taxonomy.genera:
            phrase = _ITALIC.format(name) + phrase.removeprefix(name)
        phrases.append(phrase)
    more = [f"{len(nodes) - MOST_NAMES:,} more"] * (len(nodes) > MOST_NAMES)
    return Markup(" or ").join(phrases + more)


def name_html(name: str, among: tuple[str, ...]) -> Markup:
    """A scientific name is in italics, but not its rank or authority.

    >>> print(name_html("Acer rubrum L.", ("Fagus sylvatica",)), name_html("Red oak", ("Red oak",)))
    <em>Acer rubrum</em> L. Red oak
    """
    if MERGED_BY in name:
        return escape(MERGED_BY).join(name_html(part, among) for part in name.split(MERGED_BY))
    parsed = SpeciesName.of(name)
    if not (are_scientific(among) and parsed.is_binomial):
        return escape(name)
    spaced = parsed.text.replace("×", " × ").split()
    words = (_ITALIC.format(word) if word in parsed.latin else word for word in spaced)
    return Markup(" ").join(words).replace(Markup("</em> <em>"), " ")
