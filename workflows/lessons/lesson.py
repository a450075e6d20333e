"""What a lesson is made of."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

import altair as alt

from shortlist.charts.plot import Plot


@dataclass(frozen=True)
class Control:
    name: str
    """Its parameter in the URL."""
    label: str
    stops: Mapping[str, str]
    """Each value as the URL has it, and as people read it."""
    start: str
    slides: bool = True
    """If not, its values have no order, and are offered as a choice."""


def stops(values: Iterable[float], shown: str) -> dict[str, str]:
    """
    >>> stops([0.05, 1], "{:.0%}")
    {'0.05': '5%', '1': '100%'}
    """
    return {f"{value:g}": shown.format(value) for value in values}


@dataclass(frozen=True)
class Scene:
    """What one setting of the controls shows."""

    conclusion: str
    right_guess: int
    """Worked out from the same numbers as the pictures."""
    charts: tuple[alt.TopLevelMixin | Plot, ...] = ()
    html: str = ""
    """Drawn above the charts. It holds none of the user's text."""
    caption: str = ""
    held_back: int = 0
    """How many of the last charts wait for the reveal, since they would give the answer away."""
    html_beside: bool = False
    """Whether the HTML stands to the left of the charts instead."""


@dataclass(frozen=True)
class Lesson:
    id: str
    title: str
    question: str
    setting: str
    """What the class is looking at."""
    prediction: str
    guesses: tuple[str, ...]
    source: str
    """Where the data comes from, starting with “Simulated” if it is."""
    controls: tuple[Control, ...]
    scene: Callable[..., Scene]
    """Takes each control's value by name."""
    presets: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    hidden: tuple[str, ...] = ()
    """Settings that only a preset makes. Moving a control clears them."""
    asked_about: tuple[str, ...] = ()
    """The settings that change what the prediction asks."""

    def values(self, given: Mapping[str, str]) -> dict[str, str]:
        """What `scene` takes, from any settings. A hidden one brings the rest of its preset."""
        found = {
            control.name: value
            if (value := given.get(control.name, "")) in control.stops
            else control.start
            for control in self.controls
        }
        for preset in self.presets.values():
            if any(given.get(name) == preset[name] for name in self.hidden if name in preset):
                found |= preset
        return found

    def answer(self, scene: Scene) -> str:
        return f"{self.prediction.removesuffix('…')} {self.guesses[scene.right_guess]}."
