"""Awkward datasets, and reading a page that AppTest has run."""

import html
import json
import re
import time

import numpy as np
import pandas as pd
from problems import problem, smooth, votes

from shortlist.core import Scores

AWKWARD = {
    "one sample, two classes": Scores([[0.5, 0.5]], labels=[1]),
    "always certain and right": Scores(np.eye(3), labels=[0, 1, 2]),
    "no labels": Scores(problem(smooth, 0, 40, 30)[0]),
    "one label": Scores(problem(votes, 0, 9, 4)[0], labels=[2] + [None] * 8),
    "cut short": Scores.from_lists(
        [2, 1, 0, 2] * 3,
        [0, 1, 2, 1, 3] * 3,
        [0.5, 0.2, 0.9, 0.3, 0.1] * 3,
        classes=list("abcde"),
        labels=[0, 4, 1, 3] * 3,
    ),
    "rounded": Scores(np.full((5, 3), 0.33), classes=["a", "a", ""], labels=[0, 1, 2, 0, 0]),
}


def headline(app):
    return app.subheader[0].value.replace("\\", "")


def cards(app):
    bodies = (element.proto.body for element in app.get("html"))
    articles = (body.partition("</article>")[0] for body in bodies if body.startswith("<article"))
    return [re.sub("<[^>]*>", " ", article) for article in articles]


def button(app, label):
    return next(button for button in app.button if button.label.startswith(label))


def table(app, index=0):
    bodies = (element.proto.body for element in app.get("html"))
    body = [body for body in bodies if body.startswith("<table")][index]
    header, *rows = (
        [html.unescape(cell) for cell in re.findall("<t[hd]>(.*?)</t[hd]>", row)]
        for row in re.findall("<tr>(.*?)</tr>", body)
    )
    return pd.DataFrame(rows, columns=header)


def control(app, name):
    """The widget that is bound to a setting, in whichever generation."""
    (widget,) = (w for w in app if (getattr(w, "key", None) or "").rstrip() == f"set_{name}")
    return widget


def tokens(app, label):
    bodies = "".join(element.proto.body for element in app.get("html"))
    return re.findall(f'data-token="(\\w+)"[^>]*>[^<]*{label}<', bodies)


def press(app, label, index=0):
    """Press a button on a card, as the page's script would report it, and rerun."""
    return report_presses(app, [[time.time_ns() // 1000, tokens(app, label)[index]]])


def report_presses(app, presses):
    states = app._tree.get_widget_states()
    (relay,) = app.get("bidi_component")
    states.widgets.add(id=relay.proto.id).json_value = json.dumps({"presses": presses})
    return app._run(states)
