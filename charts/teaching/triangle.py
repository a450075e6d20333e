"""The probability triangle: every point is three probabilities, and each corner a certainty."""

import io
from base64 import b64encode
from collections.abc import Sequence
from html import escape

import altair as alt
import numpy as np
import pandas as pd
from PIL import Image, ImageColor

from shortlist.charts import style
from shortlist.core.numerics.arrays import Bools, Floats, Ints

CORNERS = ("A", "B", "C")
# Across and up, in a unit square: A at the top, B on the left and C on the right.
_POSITIONS = np.array([[0.5, 1], [0, 0], [1, 0]])
_WIDTH, _HEIGHT = 200, 173
# By a set's code: 1 for A, 2 for B and 4 for C, added up.
_COLOURS = (
    "#444444",
    style.BLUE,
    style.ORANGE,
    style.GREEN,
    style.VERMILION,
    style.PURPLE,
    "#F0E442",
    "#C9CDD3",
)


def cloud(members: Floats, truth: Floats) -> alt.LayerChart:
    names = ["A model’s opinion", "The truth"]
    points = pd.DataFrame(np.vstack([members, truth]) @ _POSITIONS, columns=["x", "y"])
    points["series"] = [names[0]] * len(members) + [names[1]]
    outline = pd.DataFrame(_POSITIONS[[0, 1, 2, 0]], columns=["x", "y"]).reset_index()
    labels = pd.DataFrame({"x": [0.5, -0.05, 1.05], "y": [1.06, 0, 0], "text": CORNERS})
    scale = alt.Scale(domain=[-0.1, 1.1], nice=False)
    place = alt.X("x:Q", axis=None, scale=scale), alt.Y("y:Q", axis=None, scale=scale)
    return alt.LayerChart(
        layer=[
            alt.Chart(outline).mark_line(color=style.GREY).encode(*place, order="index:Q"),
            alt.Chart(labels)
            .mark_text(fontWeight="bold", color=style.GREY)
            .encode(*place, text="text:N"),
            alt.Chart(points)
            .mark_point(filled=True, size=190, opacity=0.8)
            .encode(
                *place,
                color=alt.Color(**style.series(names, [style.BLUE, style.ORANGE])),
                shape=alt.Shape(**style.series(names, ["circle", "cross"])),
            ),
        ],
        height=style.HEIGHT + 80,
    )


def _pixels() -> tuple[Floats, Bools]:
    up, across = (np.mgrid[_HEIGHT:0:-1, 1 : _WIDTH + 1] - 0.5) / [[[_HEIGHT]], [[_WIDTH]]]
    probs = np.stack([up, 1 - across - up / 2, across - up / 2], axis=-1)
    return probs, probs.min(axis=-1) >= 0


def pixel_probabilities() -> Floats:
    probs, inside = _pixels()
    return probs[inside]


def regions_png(codes: Ints) -> bytes:
    """The triangle, coloured by the set at each of `pixel_probabilities`."""
    pixels = np.zeros((_HEIGHT, _WIDTH, 4), np.uint8)
    pixels[_pixels()[1]] = np.array([ImageColor.getcolor(colour, "RGBA") for colour in _COLOURS])[
        codes
    ]
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG")
    return file.getvalue()


def regions_html(panels: Sequence[tuple[str, str, str, bytes]], probs: Floats) -> str:
    """Panels are a rule's title, its settings, the photo's set and its regions."""
    across, up = probs @ _POSITIONS
    dot = f'<i style="left:{across:.1%};bottom:{up:.1%}"></i>'
    legend = ""
    for code in (1, 2, 4, 3, 5, 6, 7, 0):
        letters = ", ".join(name for bit, name in enumerate(CORNERS) if code >> bit & 1)
        legend += f'<span><i style="background:{_COLOURS[code]}"></i>{letters or "none"}</span>'
    figures = ""
    for title, settings, letters, png in panels:
        source = f"data:image/png;base64,{b64encode(png).decode()}"
        figures += f'<figure><div><img alt="Regions of the triangle" src="{source}">{dot}</div>'
        figures += f"<b>{', '.join(letters) or 'none'}</b>{escape(title)}"
        figures += f"<small>{escape(settings)}</small></figure>"
    return f'<p class="sl-legend">{legend}</p><div class="sl-regions">{figures}</div>'
