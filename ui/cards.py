"""One sample's card: its verdict, picture, list and near misses, as escaped HTML."""

from base64 import b64encode
from html import escape

from shortlist.core import Sets
from shortlist.workflows.formatting import counted, percent

MOST_NAMES = 10
_NEAR_MISSES = 3


def card_html(
    sets: Sets, row: int, picture: bytes | None, *, rejected: bool | None, large: bool = False
) -> str:
    sample = sets.scores.take([row])
    probs = sample.to_dense()[0]
    members = sets[row].tolist()
    label = -1 if sample.labels is None else int(sample.labels[0])
    name = escape(sample.ids[0] if sample.has_ids else f"Row {sample.ids[0]}")

    def bars(columns: list[int], kind: str) -> str:
        items = "".join(
            f'<li><span class="sl-name">{escape(sample.classes[column])}'
            f"{' <b title=Label>✓</b>' if column == label else ''}</span>"
            f'<span class="sl-share">{escape(percent(float(probs[column])))}</span>'
            f'<span class="sl-bar"><i style="width:{min(probs[column], 1):.2%}"></i></span></li>'
            for column in columns
        )
        return f'<ol class="{kind}">{items}</ol>' if items else ""

    room = min(_NEAR_MISSES, MOST_NAMES - len(members))
    best = sample.top(MOST_NAMES + _NEAR_MISSES)[0][0].tolist()
    near = [c for c in best if c >= 0 and c not in members and probs[c] > 0][: max(room, 0)]
    if not members:
        summary = "Empty list: no name is probable enough for this rule."
    else:
        mass = escape(percent(float(sets.mass[row])))
        summary = f"{counted(len(members), 'name')}; the model gives the list {mass}."

    verdict = "Rejected: too uncertain to answer" if rejected else "Accepted"
    kinds = {"sl-card": True, "sl-rejected": rejected, "sl-large": large}
    parts = [
        f'<article class="{" ".join(kind for kind, on in kinds.items() if on)}">',
        "" if rejected is None else f'<p class="sl-verdict">{verdict}</p>',
        '<div class="sl-head">',
    ]
    if picture is not None:
        parts.append(
            f'<img alt="{name}" src="data:image/jpeg;base64,{b64encode(picture).decode()}">'
        )
    parts.append(f'<div><p class="sl-id">{name}</p><p class="sl-summary">{summary}</p>')
    if label >= 0:
        found = "in the list" if label in members else '<b class="sl-missed">missed</b>'
        parts.append(f'<p class="sl-label">Label: {escape(sample.classes[label])}, {found}</p>')
    parts += ["</div></div>", bars(members[:MOST_NAMES], "sl-set")]
    if len(members) > MOST_NAMES:
        parts.append(
            f'<p class="sl-more">and {len(members) - MOST_NAMES:,} more: too vague to use</p>'
        )
    parts.append(f'<p class="sl-cut">{"the cut; near misses below" if near else "the cut"}</p>')
    parts.append(bars(near, "sl-near"))
    if unlisted := float(sample.unlisted[0]):
        parts.append(f'<p class="sl-summary">Unlisted names: {escape(percent(unlisted))}</p>')
    return "".join([*parts, "</article>"])
