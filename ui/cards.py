"""One sample's card: its verdict, picture, list and near misses, as escaped HTML."""

from base64 import b64encode
from collections.abc import Callable
from html import escape

from shortlist.core import Sets, Taxonomy
from shortlist.core.arrays import Ints
from shortlist.core.names import MERGED_BY
from shortlist.core.species import SpeciesName, are_scientific
from shortlist.workflows.formatting import counted, percent

MOST_NAMES = 10
_NEAR_MISSES = 3


def card_html(
    sets: Sets,
    row: int,
    picture: bytes | None,
    *,
    rejected: bool | None,
    large: bool = False,
    taxonomy: Taxonomy | None = None,
) -> str:
    sample = sets.scores.take([row])
    label = -1 if sample.labels is None else int(sample.labels[0])
    name = sample.ids[0] if sample.has_ids else f"Row {sample.ids[0]}"
    verdict = "Rejected: too uncertain to answer" if rejected else "Accepted"
    parts = [
        f'<article class="sl-card{" sl-rejected" * bool(rejected)}{" sl-large" * large}">',
        "" if rejected is None else f'<p class="sl-verdict">{verdict}</p>',
        '<div class="sl-head">',
        "" if picture is None else picture_html(picture, name),
        f'<div><p class="sl-id">{escape(name)}</p>{summary_html(sets, row)}',
    ]
    if label >= 0:
        found = "in the list" if label in sets[row] else '<b class="sl-missed">missed</b>'
        shown = name_html(sample.classes[label], sample.classes)
        parts.append(f'<p class="sl-label">Label: {shown}, {found}</p>')
    parts.append("</div></div>")
    in_taxa = taxonomy is not None and len(taxonomy.fewest_nodes(sets[row])) < sets.sizes[row]
    if taxonomy is not None and in_taxa:
        parts.append(f'<p class="sl-taxa">{taxa_html(taxonomy, sets[row])}</p>')
    return "".join([*parts, list_html(sets, row, in_taxa=in_taxa), "</article>"])


def taxa_html(taxonomy: Taxonomy, columns: Ints) -> str:
    """The set in its fewest nodes. Of the groups, a genus is in italics and a family is not."""
    nodes, phrases = taxonomy.fewest_nodes(columns), []
    for name, size in nodes[:MOST_NAMES]:
        phrase = escape(taxonomy.phrase(name, size))
        if size == 1:
            phrase = name_html(name, taxonomy.classes)
        elif name and taxonomy.unit == "species" and name in taxonomy.genera:
            phrase = f"<em>{escape(name)}</em>{phrase.removeprefix(escape(name))}"
        phrases.append(phrase)
    return " or ".join(phrases + [f"{len(nodes) - MOST_NAMES:,} more"] * (len(nodes) > MOST_NAMES))


def picture_html(jpeg: bytes, alt: str) -> str:
    return f'<img alt="{escape(alt)}" src="data:image/jpeg;base64,{b64encode(jpeg).decode()}">'


def name_html(name: str, among: tuple[str, ...]) -> str:
    """A scientific name is in italics, but not its rank or authority.

    >>> name_html("Acer rubrum L.", ("Fagus sylvatica",)), name_html("Red oak", ("Red oak",))
    ('<em>Acer rubrum</em> L.', 'Red oak')
    """
    if MERGED_BY in name:
        return MERGED_BY.join(name_html(part, among) for part in name.split(MERGED_BY))
    parsed = SpeciesName.of(name)
    if not (are_scientific(among) and parsed.is_binomial):
        return escape(name)
    words = (f"<em>{escape(w)}</em>" if part == "latin" else escape(w) for w, part in parsed.words)
    return " ".join(words).replace("</em> <em>", " ")


def summary_html(sets: Sets, row: int) -> str:
    summary = "Empty list: no name is probable enough for this rule."
    if size := int(sets.sizes[row]):
        mass = escape(percent(float(sets.mass[row])))
        summary = f"{counted(size, 'name')}; the model gives the list {mass}."
    return f'<p class="sl-summary">{summary}</p>'


def list_html(
    sets: Sets, row: int, beside: Callable[[int], str] = lambda column: "", *, in_taxa: bool = False
) -> str:
    """The names with their bars, the cut and the near misses. `beside` adds HTML to a name."""
    sample = sets.scores.take([row])
    probs = sample.to_dense()[0]
    members = sets[row].tolist()
    label = -1 if sample.labels is None else int(sample.labels[0])

    def bars(columns: list[int], kind: str) -> str:
        items = "".join(
            f'<li><span class="sl-name">{name_html(sample.classes[column], sample.classes)}'
            f"{' <b title=Label>✓</b>' if column == label else ''}</span>"
            f'<span class="sl-share">{escape(percent(float(probs[column])))}</span>'
            f'<span class="sl-bar"><i style="width:{min(probs[column], 1):.2%}"></i></span>'
            f"{beside(column)}</li>"
            for column in columns
        )
        return f'<ol class="{kind}">{items}</ol>' if items else ""

    room = min(_NEAR_MISSES, MOST_NAMES - len(members))
    best = sample.top(MOST_NAMES + _NEAR_MISSES)[0][0].tolist()
    near = [c for c in best if c >= 0 and c not in members and probs[c] > 0][: max(room, 0)]
    parts = [bars(members[:MOST_NAMES], "sl-set")]
    if len(members) > MOST_NAMES:
        verdict = "" if in_taxa else ": too vague to use"
        parts.append(f'<p class="sl-more">and {len(members) - MOST_NAMES:,} more{verdict}</p>')
    parts.append(f'<p class="sl-cut">{"the cut; near misses below" if near else "the cut"}</p>')
    parts.append(bars(near, "sl-near"))
    if unlisted := float(sample.unlisted[0]):
        parts.append(f'<p class="sl-summary">Unlisted names: {escape(percent(unlisted))}</p>')
    return "".join(parts)
