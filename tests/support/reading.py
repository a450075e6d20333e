"""Awkward datasets, and reading a page that AppTest has run."""

import re

import numpy as np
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
    return [re.sub("<[^>]*>", " ", body) for body in bodies if body.startswith("<article")]


def button(app, label):
    return next(button for button in app.button if button.label.startswith(label))


def table(app, index=0):
    return app.table[index].value.map(lambda cell: cell.replace("\\", "").replace("\u2060", ""))
