"""The lessons' pictures that are plain HTML, which ui/styles/lessons.css lays out."""

import io
from base64 import b64encode
from collections.abc import Sequence
from html import escape

import numpy as np
from PIL import Image

from shortlist.core import Taxonomy
from shortlist.core.numerics.arrays import Floats
from shortlist.core.taxonomy.solvers import SearchStep

_STATES = {
    "popped": "Just left the queue",
    "taken": "In the answer being built",
    "queued": "Queued",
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


def search_html(taxonomy: Taxonomy, masses: Floats, step: SearchStep, narration: str) -> str:
    """The tree from left to right, each box as tall as its species, and the queue under it."""
    tree = taxonomy.tree

    def label(node: int) -> str:
        genus, _, epithet = tree.names[node].partition(" ")
        name = f"{genus[0]}.&nbsp;{escape(epithet)}" if epithet else escape(genus) or "All eight"
        return f"{name} <small>{masses[node]:.4f}</small>"

    states = dict.fromkeys(step.taken, "taken") | dict.fromkeys(step.queue, "queued")
    states[step.node] = "popped"
    levels, boxes = sorted(set(tree.sizes.tolist()), reverse=True), ""
    for node, (start, size) in enumerate(zip(tree.starts, tree.sizes.tolist(), strict=True)):
        place = f"grid-area:{start + 1}/{levels.index(size) + 1}/span {size}"
        boxes += f'<div class="{states.get(node, "")}" style="{place}">{label(node)}</div>'
    key = "".join(f'<span><i class="{state}"></i>{text}</span>' for state, text in _STATES.items())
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


def lists_html(rows: Sequence[tuple[bytes, str, str, str]]) -> str:
    """Each is a digit's picture, its label, the class's list and the model's."""
    figures = ""
    for jpeg, *texts in rows:
        label, people, model = map(escape, texts)
        source = f"data:image/jpeg;base64,{b64encode(jpeg).decode()}"
        figures += (
            f'<figure><img alt="A handwritten digit" src="{source}"><span>Label: {label}</span>'
            f"<span>Class: <b>{people}</b></span><span>Model: <b>{model}</b></span></figure>"
        )
    return f'<div class="sl-lists">{figures}</div>'
