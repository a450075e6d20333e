"""What the browser is sent for each stop of a slider, against the engine and plain NumPy."""

import html
import json
import re

import numpy as np
import pytest
from media import plant
from problems import problem, smooth
from reading import control, slots

from shortlist.core import RULES, Reject, Scores, evaluate, evaluate_rejection, make_rule
from shortlist.core.studies.holdout import Holdout
from shortlist.core.taxonomy.learning import usual_taxonomy
from shortlist.ui.navigation import COMPARE, EXPLORE, GAIN, HOME, IDENTIFY, LEARN, REJECT, TAXONOMY
from shortlist.workflows.wording.sentences import reject_sentence, sets_sentence

PROBS, _LABELLED = problem(smooth, 3, 240, 6)
CLASSES = [f"{genus} {name}" for genus in ("Acer", "Ulmus") for name in ("alba", "nigra", "rubra")]
SCORES = Scores(PROBS, classes=CLASSES, labels=_LABELLED.labels)


@pytest.fixture
def dataset(workspace):
    return workspace.add_dataset("trees", SCORES, "")


def parts_of(app):
    return {key: part for key, (_, part) in app.session_state["live"].offer.parts.items()}


def moves_of(part):
    """Every setting that one slider can reach."""
    now = dict(zip(part.names, part.now, strict=True))
    return [now | {each.name: stop} for each in part.controls for stop in each.stops]


def sentence_in(frame):
    return html.unescape(re.search("<h3>(.*?)</h3>", frame.slots["headline"])[1])


def names_above_the_cut(card):
    return re.findall("<em>(.*?)</em>", "".join(re.findall('<ol class="sl-set">.*?</ol>', card)))


@pytest.mark.parametrize("name", RULES)
def test_every_frame_of_explore_is_the_engines_answer(visit, dataset, name):
    parts, kind = parts_of(visit(EXPLORE, dataset=dataset, rule=name)), RULES[name]
    holdout = Holdout(SCORES)
    taxonomy = usual_taxonomy(SCORES) if kind.taxonomic else None
    moves = moves_of(parts["cards"])
    assert len(moves) > 30
    for values in moves:
        settings = {key: float(stop) for key, stop in values.items() if key != "cost"}
        fitted = make_rule(name, taxonomy=taxonomy, **settings).fit(holdout.calibration)
        sets, tested = fitted.predict(SCORES).keep_top(), holdout.test
        tested = SCORES if kind.needs == "nothing" else tested
        summary = parts["lists"].frame(values)
        assert sentence_in(summary) == sets_sentence(evaluate(fitted.predict(tested).keep_top()))
        bars = json.loads(summary.charts["sizes"][1]["bars"])
        counted = {size: n for size, n in zip(bars["size"], bars["samples"], strict=True) if n}
        assert counted == {str(size): n for size, n in enumerate(np.bincount(sets.sizes)) if n}
        cards = parts["cards"].frame(values).slots
        assert [*cards] == [*map(str, range(12))]
        for row, card in enumerate(cards.values()):
            assert names_above_the_cut(card) == list(sets.names(row))
            assert ("Too unsure" in card) == (PROBS[row].max() < 1 - float(values["cost"]))


def test_every_frame_of_the_gain_holds_the_samples_that_numpy_finds(visit, dataset):
    parts, labels = parts_of(visit(GAIN, dataset=dataset)), SCORES.labels
    right, ordered = PROBS[np.arange(len(PROBS)), labels], -np.sort(-PROBS)
    for k in range(1, 6):
        cut = np.sort(PROBS, axis=None)[-k * len(PROBS)]
        by_top, by_average = right >= ordered[:, k - 1], right >= cut
        frame = parts["gain"].frame({"k": str(k)})
        assert f"missed {1 - by_average.mean():.1%}" in sentence_in(frame)
        tables = {name: json.loads(each) for name, each in frame.charts["overlap"][1].items()}
        assert (tables["cut"]["from"][0] - 1e-9 <= PROBS).sum() == pytest.approx(k * 240, abs=1)
        wanted = {"rescued": by_average & ~by_top, "lost": by_top & ~by_average}
        wanted["class 2"] = (by_average != by_top) & (labels == 2)
        bars = tables["bars"]
        for cell, base, low, high in zip(
            *map(bars.get, ("cell", "base", "from", "to")), strict=True
        ):
            if cell:
                low = low if cell.split()[2] != "0.0" else 0
                wanted[cell] = (ordered[:, -base - 1] >= low) & (ordered[:, -base - 1] < high)
        for cell, rows in wanted.items():
            samples = parts["samples"].frame({"k": str(k), "cell": cell})
            shown = [int(re.search(r"Row (\d+)", tile)[1]) for tile in samples.tiles]
            assert (samples.count, rows[shown].sum()) == (rows.sum(), min(rows.sum(), 12))


@pytest.mark.parametrize("by", ["cost", "rate"])
def test_every_frame_of_reject_is_the_engines_answer(visit, dataset, by):
    parts = parts_of(visit(REJECT, dataset=dataset, by=by))
    for values in moves_of(parts["refusal"]):
        fitted = Reject(**{by: float(values[by])}).fit(SCORES)
        wanted = reject_sentence(evaluate_rejection(fitted, SCORES))
        assert sentence_in(parts["refusal"].frame(values)) == wanted
        for row, card in parts["cards"].frame(values).slots.items():
            assert ("Too unsure" in card) == fitted.predict(SCORES)[int(row)]


def for_any_tab(text):
    return re.sub(r"live/\w+", "", str(text))


def check_against_links(app, part_id, open_link):
    """At each slider's two ends, the frame is what a link to that stop draws."""
    part = parts_of(app)[part_id]
    assert part.controls
    for slider in part.controls:
        first, *_, last = slider.stops
        for stop in {first, last} - {slider.value}:
            frame = part.frame(dict(zip(part.names, part.now, strict=True)) | {slider.name: stop})
            linked = slots(open_link(slider.name, stop))
            for name, text in frame.slots.items():
                assert for_any_tab(text) == for_any_tab(linked[f"{part_id}/{name}"])


@pytest.mark.parametrize(
    ("page", "part", "query"),
    [
        (HOME, "home", {}),
        (HOME, "cards", {}),
        (EXPLORE, "lists", {"rule": "lac", "scaling": "temperature", "keep_top": "no"}),
        (EXPLORE, "rule", {"rule": "raps"}),
        (REJECT, "refusal", {"by": "selective_error"}),
        (COMPARE, "rules", {}),
        (COMPARE, "promise", {"tab": "promises", "rule": "aps"}),
        (TAXONOMY, "taxa", {}),
        (TAXONOMY, "cards", {"goal": "hierarchical-error"}),
        (LEARN, "scene", {"lesson": "refusing", "reveal": "yes"}),
    ],
)
def test_a_frame_is_what_its_link_draws(visit, dataset, page, part, query):
    def open_link(name, stop):
        return visit(page, dataset=dataset, **query, **{name.removeprefix("refusing_"): stop})

    check_against_links(visit(page, dataset=dataset, **query), part, open_link)


def test_a_frame_of_identify_is_what_a_release_draws(visit, settle, workspace, flora_model):
    """Under a scaling, a slider that is not in use chooses a rule with other probabilities."""
    workspace.add_model(flora_model)
    files = [(f"{n}.jpg", plant("Acer rubrum", 100 + n), "image/jpeg") for n in range(3)]

    def opened():
        app = visit(IDENTIFY, subject="own", rule="lac", scaling="temperature")
        return settle(app.file_uploader[0].set_value(files).run())

    check_against_links(
        opened(), "answers", lambda name, at: control(opened(), name).set_value(at).run()
    )
