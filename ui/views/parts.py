"""What a live view is made of, and how it travels to the browser, where `ui/web/` shows it."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:  # Home draws no chart, and starts sooner without Altair.
    from shortlist.charts.plot import Drawing

Values = Mapping[str, str]
"""Each control's stop, by its name."""
CELL, EVERY_CELL = "cell", "all"
_PICTURE = re.compile(r"(data:image/\w+;base64,[\w+/=]+)")


@dataclass(frozen=True)
class Control:
    name: str
    label: str
    stops: Mapping[str, str]
    """Each value as a link has it, and as people read it."""
    value: str
    help: str = ""
    kind: Literal["slider", "choice", "hidden"] = "slider"
    clears: tuple[str, ...] = ()

    def to_document(self) -> dict[str, Any]:
        return vars(self) | {"stops": [*self.stops.items()]}


@dataclass(frozen=True)
class Frame:
    """All that one setting of a part's controls shows."""

    slots: Mapping[str, str] = field(default_factory=dict)
    """Escaped HTML, by the name of its place."""
    charts: Mapping[str, "Drawing"] = field(default_factory=dict)
    tiles: Sequence[str] = ()
    """For a cell: some of its samples."""
    count: int = 0


@dataclass(frozen=True, eq=False)
class Part:
    """Some slots and charts that follow the same controls.

    The server calls `frame` outside any rerun, so it must use nothing of Streamlit's.
    """

    id: str
    controls: Sequence[Control]
    frame: Callable[[Values], Frame]
    basis: object = None
    """What else the frames depend on, apart from the page's settings."""
    cells: Callable[[Values], Iterable[str]] | None = None
    """For a part that shows samples: the groups to choose from. `frame` gets one as `CELL`."""
    waits: bool = False
    """Whether it waits for the hand to rest. A list that each stop reorders could not be read."""

    @property
    def names(self) -> list[str]:
        return [control.name for control in self.controls] + [CELL] * bool(self.cells)

    @property
    def now(self) -> list[str]:
        return [control.value for control in self.controls] + [EVERY_CELL] * bool(self.cells)

    def frame_at(self, values: Sequence[str]) -> Frame:
        return self.frame(dict(zip(self.names, values, strict=True)))

    def has(self, values: Sequence[str]) -> bool:
        pairs = zip(values, self.controls, strict=False)
        return len(values) == len(self.names) and all(at in its.stops for at, its in pairs)

    def every_setting(self) -> Iterator[list[str]]:
        for stops in product(*(control.stops for control in self.controls)):
            values = dict(zip(self.names, stops, strict=False))
            yield from ([*stops, cell] for cell in self.cells(values)) if self.cells else [[*stops]]

    def to_document(self) -> dict[str, Any]:
        names = [control.name for control in self.controls]
        return {"id": self.id, "controls": names, "hasCells": bool(self.cells), "waits": self.waits}


class Packer:
    """Numbers each text, so that whatever several frames share is sent once."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def packet(
        self, part: Part, values: Sequence[str], frame: Frame | None = None
    ) -> dict[str, Any]:
        frame, texts = frame or part.frame_at(values), []

        def number(text: str) -> int:
            if text not in self._numbers:
                self._numbers[text] = len(self._numbers)
                texts.append(text)
            return self._numbers[text]

        def pieces(html: str) -> list[int]:
            return [*map(number, _PICTURE.split(str(html)))]

        return {
            "part": part.id,
            "values": values,
            "slots": {name: pieces(html) for name, html in frame.slots.items()},
            "charts": {
                name: {"spec": number(spec), "tables": {k: number(v) for k, v in tables.items()}}
                for name, (spec, tables) in frame.charts.items()
            },
            "tiles": [*map(pieces, frame.tiles)],
            "count": frame.count,
            "texts": texts,
        }


def as_json(document: object) -> str:
    """It is safe inside a script element, and holds no line break."""
    return json.dumps(document, separators=(",", ":")).replace("<", "\\u003c")
