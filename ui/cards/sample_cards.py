"""One sample's card: its verdict, picture, list and near misses."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from markupsafe import Markup, escape

from shortlist.core import Sets, Taxonomy
from shortlist.core.names.class_names import MERGED_BY
from shortlist.core.names.species import SpeciesName, are_scientific
from shortlist.core.numerics.arrays import Ints
from shortlist.ui.cards.rendering import render
from shortlist.workflows.identify.common_names import NO_COMMON_NAMES, CommonNames

MOST_NAMES = 10
_NEAR_MISSES = 3
_ITALIC = Markup("<em>{}</em>")


@dataclass(frozen=True)
class _Candidate:
    name: Markup
    probability: float
    is_label: bool
    references: Sequence[bytes]


class NameList:
    """What a card shows of one set. `references` gives photos of a class, by its column."""

    def __init__(
        self,
        sets: Sets,
        row: int,
        references: Callable[[int], Sequence[bytes]] = lambda column: (),
        common: CommonNames = NO_COMMON_NAMES,
    ) -> None:
        sample, members = sets.scores.take([row]), sets[row].tolist()
        probs, label = sample.to_dense()[0], -1 if sample.labels is None else sample.labels[0]

        def candidate(column: int) -> _Candidate:
            name = name_html(sample.classes[column], sample.classes)
            if also_called := common.of(sample.classes[column]):
                name += f" ({also_called})"
            return _Candidate(name, float(probs[column]), column == label, references(column))

        room = max(0, min(_NEAR_MISSES, MOST_NAMES - len(members)))
        best = sample.top(MOST_NAMES + _NEAR_MISSES)[0][0].tolist()
        near = [c for c in best if c >= 0 and c not in members and probs[c] > 0]
        self.size, self.mass = len(members), float(sets.mass[row])
        self.shown = list(map(candidate, members[:MOST_NAMES]))
        self.near_misses = list(map(candidate, near[:room]))
        self.unlisted = float(sample.unlisted[0])


def card_html(
    sets: Sets,
    row: int,
    picture: bytes | None,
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
        name=sample.ids[0] if sample.has_ids else f"Row {sample.ids[0]}",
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
    words = (_ITALIC.format(word) if part == "latin" else word for word, part in parsed.words)
    return Markup(" ").join(words).replace(Markup("</em> <em>"), " ")
