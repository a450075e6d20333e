"""The lessons' pictures that are plain HTML, which ui/styles/lessons.css lays out."""

import io
from base64 import b64encode
from collections.abc import Mapping, Sequence
from html import escape

import numpy as np
from PIL import Image

from shortlist.core import Taxonomy
from shortlist.core.numerics.arrays import Floats
from shortlist.core.taxonomy.solvers import SearchStep

_STATES = {
    "popped": "Just left the queue",
    "taken": "In the answer being tried",
    "queued": "Queued",
    "best": "Best so far",
}


def digits_html(examples: Sequence[tuple[Floats, str]]) -> str:
    """Each is a picture of ink from 0 to 1, and its caption."""
    figures = ""
    for ink, caption in examples:
        file = io.BytesIO()
        Image.fromarray((255 - 255 * ink).astype(np.uint8)).save(file, "PNG")
        source = f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"
        figures += (
            f'<figure><img alt="A handwritten digit" src="{source}">{escape(caption)}</figure>'
        )
    return f'<div class="sl-digits">{figures}</div>'


def warning_html(warned: int, batches: int) -> str:
    """A box for each batch, marked if the shift test warned of it."""
    boxes = '<div class="popped">Warning</div>' * warned + "<div>Quiet</div>" * (batches - warned)
    return f'<div class="sl-queue"><b>The test, on each batch:</b>{boxes}</div>'


def search_html(
    taxonomy: Taxonomy, masses: Floats, step: SearchStep, narration: str, *, is_over: bool
) -> str:
    """The tree from left to right, each box as tall as its species, and the queue under it."""
    tree = taxonomy.tree

    def label(node: int) -> str:
        genus, _, epithet = tree.names[node].partition(" ")
        name = f"{genus[0]}.&nbsp;{escape(epithet)}" if epithet else escape(genus) or "All eight"
        return f"{name} <small>{masses[node]:.4f}</small>"

    states = dict.fromkeys(step.taken, "taken") | dict.fromkeys(step.queue, "queued")
    states[step.node], legend = "popped", _STATES
    if is_over:
        states, legend = dict.fromkeys(step.best, "taken"), {"taken best": "The best answer"}
    states |= {node: f"{states.get(node, '')} best" for node in step.best}
    levels, boxes = sorted(set(tree.sizes.tolist()), reverse=True), ""
    for node, (start, size) in enumerate(zip(tree.starts, tree.sizes.tolist(), strict=True)):
        place = f"grid-area:{start + 1}/{levels.index(size) + 1}/span {size}"
        boxes += f'<div class="{states.get(node, "")}" style="{place}">{label(node)}</div>'
    key = "".join(f'<span><i class="{state}"></i>{text}</span>' for state, text in legend.items())
    queue = "".join(f'<div class="queued">{label(node)}</div>' for node in step.queue) or "empty"
    return (
        f'<p class="sl-legend">{key}</p><div class="sl-tree">{boxes}</div>'
        f'<p>{escape(narration)}</p><div class="sl-queue"><b>The queue now:</b>{queue}</div>'
    )


def tally_html(guesses: Sequence[str], counts: Sequence[int], right: int | None) -> str:
    """A bar for each guess. `right` marks one, once it has been revealed."""
    boxes = ""
    for at, (guess, count) in enumerate(zip(guesses, counts, strict=True)):
        looks = (
            f'class="{"taken" * (at == right)}" style="--share:{count / max(sum(counts), 1):.0%}"'
        )
        votes = f"{count} vote{'s' * (count != 1)}"
        boxes += f"<div {looks}>{'✓ ' * (at == right)}{escape(guess)} <b>{votes}</b></div>"
    return f'<div class="sl-tally">{boxes}</div>'


def lists_html(rows: Sequence[tuple[bytes, str, Mapping[str, float], Mapping[str, float]]]) -> str:
    """Each is a digit's picture, its label, the class's list and the model's, with their shares."""

    def listed(shares: Mapping[str, float]) -> str:
        by_share: dict[str, list[str]] = {}
        for name, share in shares.items():
            by_share.setdefault(f"{share:.0%}", []).append(escape(name))
        parts = (
            f"<b>{', '.join(names)}</b>&nbsp;({share}{' each' * (len(names) > 1)})"
            for share, names in by_share.items()
        )
        return ", ".join(parts) or "none"

    figures = ""
    for jpeg, label, people, model in rows:
        source = f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"
        figures += (
            f'<figure><img alt="A handwritten digit" src="{source}">'
            f"<span>Label: {escape(label)}</span><span>Class: {listed(people)}</span>"
            f"<span>Model: {listed(model)}</span></figure>"
        )
    return f'<div class="sl-lists">{figures}</div>'
