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


def mounts(app, key):
    """The live components' elements and data, for those whose data has this key."""
    found = ((each, json.loads(each.proto.json or "{}")) for each in app.get("bidi_component"))
    return [(element, data) for element, data in found if key in data]


def slots(app):
    """What the browser would put in each place."""
    return {
        f"{now['part']}/{name}": "".join(now["texts"][at] for at in pieces)
        for now in (data["now"] for _, data in mounts(app, "now"))
        for name, pieces in now["slots"].items()
    }


def bodies(app):
    """Each HTML element, with its places filled."""
    filling = slots(app)

    def filled(body):
        place = r'<div data-slot="([^"]+)"[^>]*></div>'
        return re.sub(place, lambda found: filled(filling.get(found[1], "")), body)

    return [filled(element.proto.body) for element in app.get("html")]


def _texts(app, pattern):
    return [html.unescape(text) for text in re.findall(pattern, "".join(bodies(app)))]


def headline(app):
    """Empty if the page has none."""
    titles = (title.value.replace("\\", "") for title in app.subheader)
    return next(iter([*_texts(app, "<h3>(.*?)</h3>"), *titles]), "")


def remarks(app):
    """The captions and notes, wherever they come from."""
    own = (each.value.replace("\\", "") for each in (*app.caption, *app.info, *app.warning))
    return [*_texts(app, '<p class="sl-(?:basis|note)[^>]*>(.*?)</p>'), *own]


def figures(app):
    """Each one's value and explanation, by its label."""
    pattern = 'class="sl-figure" title="(.*?)"><span>(.*?)</span><b>(.*?)</b>'
    found = re.findall(pattern, "".join(bodies(app)))
    return {label: (value, html.unescape(explanation)) for explanation, label, value in found}


def cards(app):
    articles = (
        body.partition("</article>")[0] for body in bodies(app) if body.startswith("<article")
    )
    return [re.sub("<[^>]*>", " ", article) for article in articles]


def button(app, label):
    return next(button for button in app.button if button.label.startswith(label))


def table(app, index=0):
    body = [body for body in bodies(app) if "<table" in body][index]
    header, *rows = (
        [html.unescape(cell) for cell in re.findall("<t[hd]>(.*?)</t[hd]>", row)]
        for row in re.findall("<tr>(.*?)</tr>", body)
    )
    return pd.DataFrame(rows, columns=header)


class Slider:
    """A live one, with the methods of AppTest's own widgets."""

    def __init__(self, app, element, control):
        self._app, self._element = app, element
        self.label, self.stop, self.stops = (
            control["label"],
            control["value"],
            dict(control["stops"]),
        )

    @property
    def value(self):
        return float(self.stop)

    def set_value(self, value):
        self.stop = str(value).removesuffix(".0")
        assert self.stop in self.stops
        return self

    def run(self):
        return _report(self._app, self._element, {"moved": [time.time_ns() // 1000, self.stop]})


def sliders(app):
    return {
        data["control"]["name"]: Slider(app, element, data["control"])
        for element, data in mounts(app, "control")
    }


def control(app, name):
    """The widget that is bound to a setting, in whichever generation."""
    if slider := sliders(app).get(name):
        return slider
    (widget,) = (w for w in app if (getattr(w, "key", None) or "").rstrip() == f"set_{name}")
    return widget


def tokens(app, label):
    return re.findall(f'data-token="(\\w+)"[^>]*>[^<]*{label}<', "".join(bodies(app)))


def press(app, label, index=0):
    """Press a button on a card, as the page's script would report it, and rerun."""
    return report_presses(app, [[time.time_ns() // 1000, tokens(app, label)[index]]])


def give_name(app, label, *, ticked=(), chosen="", typed="", common="", index=0):
    """Save the name box that a button opens."""
    entered = [*map(str, ticked)], [0, 0, 1, 1], chosen, typed, common
    return report_presses(app, [[time.time_ns() // 1000, tokens(app, label)[index], *entered]])


def report_presses(app, presses):
    ((relay, data),) = mounts(app, "last")
    return _report(app, relay, {"presses": {"session": data["session"], "list": presses}})


def _report(app, component, state):
    states = app._tree.get_widget_states()
    states.widgets.add(id=component.proto.id).json_value = json.dumps(state)
    return app._run(states)
