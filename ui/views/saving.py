"""A view as one HTML file, which works without a server and asks for nothing."""

import json
import re
from base64 import b64encode
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice, zip_longest
from pathlib import Path

from markupsafe import Markup

from shortlist.core import CRITERIA, LAC, FittedRule, PointwiseError, Reject, Rule, Scores
from shortlist.core.parameters import PARAMETERS
from shortlist.core.studies.compare import dial_of
from shortlist.core.studies.holdout import Holdout, Outcome
from shortlist.data.dataset import Dataset
from shortlist.data.photos.images import load_image, thumbnail
from shortlist.data.records.store import RecordStore
from shortlist.ui.cards.rendering import render
from shortlist.ui.cards.sample_cards import sample_name
from shortlist.ui.views import lists
from shortlist.ui.views.gain import GainView, kinds_of_misses
from shortlist.ui.views.lesson import scene_places, staged, verdict_on
from shortlist.ui.views.parts import Control, Frame, Packer, Part, Values, as_json
from shortlist.ui.views.refusal import refusal_part, refusal_places
from shortlist.ui.views.stops import control_for
from shortlist.ui.views.vega import vega_script
from shortlist.workflows.lessons.lesson import Lesson
from shortlist.workflows.records.withholding import Withholding
from shortlist.workflows.wording.formatting import counted
from shortlist.workflows.wording.sentences import describe

_UI = Path(__file__).parents[1]
_MODULES = ("frames", "morph", "controls", "charts", "pointing", "stage", "file")
_STYLES = ("dashboard", "lessons", "live", "file")
_WAYS_TO_REFUSE = ("cost", "rate", "selective_error")
_MOST_SAMPLES, _PICTURE_SIDE, _CARDS, _LARGEST_K = 400, 192, 12, 10


@dataclass(frozen=True)
class Choices:
    """Where a saved view's sliders start. The usual rule is a guarantee, if there are labels."""

    k: int = 2
    rule: Rule | FittedRule | None = None
    cost: float = 0.2
    scaling: str | None = None
    keep_top: bool = True
    misses: str = ""
    """The kind that the gain shows. By default they are measured, if they can be."""
    refusal: Reject | None = None
    """For the last section, if it is not by confidence at that cost."""
    adapted: Callable[[Scores], Outcome] | None = None
    """How a saved rule is adapted to the scores, if it is."""


def dataset_file(dataset: Dataset, records: RecordStore, choices: Choices) -> str:
    """Adaptive gain, lists and rejection. It names no file that gives a rare plant away."""
    dataset = replace(dataset, scores=Withholding(records).anonymous(dataset.scores))
    scores, held = dataset.scores, set[int]()

    @cache
    def picture_of(row: int) -> str | None:
        if (jpeg := dataset.pictures.get(row)) is None:
            return None
        held.add(row)
        small = min(jpeg, thumbnail(load_image(jpeg), _PICTURE_SIDE), key=len)
        return f"data:image/jpeg;base64,{b64encode(small).decode()}"

    k = control_for(
        PARAMETERS["k"], choices.k, min(scores.n_classes - 1, max(_LARGEST_K, choices.k))
    )
    misses = choices.misses or next(iter(kinds_of_misses(dataset)))
    gain = GainView(dataset, replace(k, name="gain_k"), misses, picture_of)
    gain = replace(gain, only={*islice(_telling_rows(gain), _MOST_SAMPLES)})

    holdout, cost = Holdout(scores, choices.scaling), control_for(PARAMETERS["cost"], choices.cost)
    chosen = choices.rule or (PointwiseError if scores.labels is None else LAC)(0.05)
    if isinstance(chosen, FittedRule):
        outcome, dials = Holdout(scores).apply_saved(chosen, keep_top=choices.keep_top), []
        holdout = Holdout(outcome.sets.scores)
        outcome = choices.adapted(scores) if choices.adapted else outcome
    else:
        outcome, dial = holdout.apply(chosen, keep_top=choices.keep_top), dial_of(chosen)
        dials = [control_for(chosen.parameter(dial), chosen.parameters[dial], scores.n_classes)]
    rule, outcomes = outcome.fitted.rule, lists.Outcomes(outcome, holdout, dials, choices.keep_top)
    rows, refusal = lists.easy_to_hard(scores, _CARDS), choices.refusal or Reject(cost=choices.cost)
    way = next(name for name in _WAYS_TO_REFUSE if getattr(refusal, name) is not None)
    limit = cost if way == "cost" else control_for(PARAMETERS[way], getattr(refusal, way))
    described = describe(rule, holdout.scores.steps, settings=not dials)
    parts = [
        *gain.parts(),
        lists.summary_part(outcomes, is_adapted=bool(choices.adapted)),
        lists.rejected_part(outcome.sets.scores, holdout.rows_apart_from_scaling, cost),
        lists.cards_part(outcomes.lists(cost), rows, picture_of),
        refusal_part(holdout, refusal, [limit]),
    ]
    sections = {
        "Adaptive gain": [_answer("gain"), _controls([gain.control]), gain.places()],
        f"Lists: {described}{', adapted to these samples' * bool(choices.adapted)}": [
            _controls([*dials, cost]),
            render("lists_view"),
            render("card_places", part="cards", rows=rows),
        ],
        f"Reject, by {CRITERIA[refusal.criterion].title.lower()}": [
            _answer("refusal"),
            _controls([limit]),
            refusal_places(holdout, refusal, {way: way}),
        ],
    }
    frames = _frames(parts)
    pictures = f"small pictures of {counted(len(held), 'sample')}" if held else "no pictures"
    sentence = (
        f"The figures are for all {counted(len(scores), 'sample')}. This file holds the lists of "
        f"some of them, and {pictures}."
    )
    names = [sample_name(scores, row) for row in sorted(held)]
    return _file(dataset.name, sentence, names, sections, frames)


def _telling_rows(gain: GainView) -> Iterator[int]:
    """The rescued and lost at the chosen K, and then one from each cell at each K in turn."""
    first = int(gain.control.value)
    ks = sorted(map(int, gain.control.stops), key=lambda k: abs(k - first))
    cells = [gain.rows_in(k, cell)[0][:_CARDS].tolist() for k in ks for cell in gain.cells(k)]
    in_turns = (row for turn in zip_longest(*cells) for row in turn if row is not None)
    changed = gain.rows_in(first, "all")[0][: _MOST_SAMPLES // 4].tolist()
    return iter(dict.fromkeys([*changed, *in_turns]))


def lesson_file(lesson: Lesson, start: Values, *, projector: bool = False) -> str:
    """A lesson as one HTML file, with its guess and its Reveal."""
    start = lesson.values(start)
    settings = [
        Control(
            each.name,
            each.label,
            each.stops,
            start[each.name],
            kind="slider" if each.slides else "choice",
            clears=(*lesson.hidden, *["guess"] * (each.name in lesson.asked_about)),
        )
        for each in lesson.controls
    ]
    settings += [_switch(name, start.get(name, ""), clears=("guess",)) for name in lesson.hidden]
    guesses = {"": ""} | {str(at): text for at, text in enumerate(lesson.guesses)}
    guess = Control("guess", f"Predict first. {lesson.prediction}", guesses, "", kind="choice")
    reveal = _switch("reveal", "")

    def scene(values: Values) -> Frame:
        return staged(lesson, lesson.values(values), projector=projector)[1]

    def conclusion(values: Values) -> Frame:
        found, drawn = staged(lesson, lesson.values(values), projector=projector)
        if not values["reveal"]:
            return Frame({"button": _buttons({"Reveal": {"reveal": "yes"}})})
        verdict = verdict_on(lesson, found, int(values["guess"]) if values["guess"] else None)
        again = _buttons({"Ask again": {"reveal": "", "guess": ""}})
        return Frame({"button": again, "text": Markup(drawn.slots["conclusion"]) + verdict})

    first = staged(lesson, start, projector=projector)[0]
    places = {at: scene_places(first, revealed=bool(at)) for at in reveal.stops}
    parts = [
        Part("places", [reveal], lambda values: Frame({"scene": places[values["reveal"]]})),
        Part("scene", settings, scene),
        Part("conclusion", [*settings, guess, reveal], conclusion),
    ]
    unset = dict.fromkeys(lesson.hidden, "")
    presets = {  # A control clears what is hidden, so that is set last.
        label: {key: at for key, at in preset.items() if key not in unset}
        | {key: preset.get(key, "") for key in unset}
        for label, preset in lesson.presets.items()
    }
    body = [
        _controls([guess]),
        render("live_slot", name="conclusion/button"),
        _controls(settings),
        _buttons(presets),
        render("live_slot", name="places/scene"),
        render("live_slot", name="conclusion/text", kind="sl-answer"),
    ]
    sentence = f"{lesson.setting} This file holds no pictures but the lesson’s own."
    return _file(lesson.question, sentence, [], {"": body}, _frames(parts))


def _switch(name: str, value: str, clears: tuple[str, ...] = ()) -> Control:
    return Control(name, "", {"": "", "yes": ""}, value, kind="hidden", clears=clears)


def _buttons(settings: dict[str, dict[str, str]]) -> Markup:
    return render("setting_buttons", buttons={key: json.dumps(at) for key, at in settings.items()})


def _answer(part: str) -> Markup:
    return render("live_slot", name=f"{part}/headline", kind="sl-answer")


def _controls(controls: Sequence[Control]) -> Markup:
    return render("control_places", controls=[each for each in controls if each.kind != "hidden"])


def _frames(parts: Sequence[Part]) -> str:
    controls, packer = {each.name: each for part in parts for each in part.controls}, Packer()
    return as_json(
        {
            "controls": [control.to_document() for control in controls.values()],
            "parts": [part.to_document() for part in parts],
            "packets": [packer.packet(part, at) for part in parts for at in part.every_setting()],
        }
    )


def _file(
    title: str,
    sentence: str,
    pictures: Sequence[str],
    sections: dict[str, list[Markup]],
    frames: str,
) -> str:
    styles = "".join((_UI / "styles" / f"{name}.css").read_text("utf-8") for name in _STYLES)
    modules = "".join((_UI / "web" / f"{name}.js").read_text("utf-8") for name in _MODULES)
    html = render(
        "saved_file",
        title=title,
        about={"sentence": sentence, "pictures": pictures},
        sections=[(heading, Markup().join(pieces)) for heading, pieces in sections.items()],
        styles=Markup(styles),
        frames=Markup(frames),
        vega=Markup(re.sub("<(?=/script|!--)", r"\\x3c", vega_script().decode())),
        # A file cannot import another, so the modules are laid end to end.
        script=Markup(re.sub(r"^(import .*;$|export )", "", modules, flags=re.MULTILINE)),
    )
    return str(html)
