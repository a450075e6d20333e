"""Putting a live view on a page: its sliders, its parts, and the places that they fill."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from shortlist.data.dataset import Dataset
from shortlist.ui.cards.rendering import TableHtml, render
from shortlist.ui.cards.sample_cards import PictureOf
from shortlist.ui.state import classroom, view
from shortlist.ui.state.exhibits import exhibits
from shortlist.ui.state.live_routes import Offer
from shortlist.ui.views.parts import Control, Frame, Packer, Part
from shortlist.ui.views.stops import stop_of

_LOADER = """const module = await import(new URL("live/web/{}.js", location.href).href);
export default module.default;
"""


@dataclass
class _Slider:
    control: Control
    key: str
    on_move: Callable[[str], None]
    taken: int
    """When the browser made the latest move that has been acted on."""


@dataclass
class _Page:
    offer: Offer
    sliders: dict[str, _Slider] = field(default_factory=dict)
    drawn: set[str] = field(default_factory=set)
    """The sliders and parts of this run."""


def _page() -> _Page:
    if "live" not in st.session_state:
        visitor = classroom.visitor() if classroom.in_classroom() else None
        st.session_state["live"] = _Page(Offer.to(visitor))
    page: _Page = st.session_state["live"]
    return page


def take_moves() -> None:
    """Before anything is drawn, and in the order that they were made."""
    page = _page()
    moves = (
        (st.session_state.get(each.key, {}).get("moved"), each) for each in page.sliders.values()
    )
    for (time, value), slider in sorted((m for m in moves if m[0]), key=lambda move: move[0][0]):
        if time > slider.taken:
            if value in slider.control.stops:
                slider.on_move(value)
            slider.taken = time
    page.drawn.clear()
    page.offer.forget_old_photos()


def let_go() -> None:
    """Of the parts that this run did not draw, whose frames may hold large arrays."""
    page = _page()
    page.offer.parts = {
        key: its for key, its in page.offer.parts.items() if f"part {key}" in page.drawn
    }


def offer() -> Offer:
    return _page().offer


def mount(module: str, key: str, data: dict[str, Any], **callbacks: Any) -> None:
    """Hand the data to a module in `ui/web/`."""
    component = st.components.v2.component(module, js=_LOADER.format(module), isolate_styles=False)
    component(key=key, data=data, **callbacks)


def bring_into_view(place: str, occasion: str) -> None:
    """Scroll to here, once for each `occasion`. The `place` tells it from others on the page."""
    mount("attention", f"sl-attention-{place}", {"outcome": f"{place} {occasion}"})


def slider(control: Control, on_move: Callable[[str], None]) -> None:
    """The server hears of a value when the slider is released."""
    page, key = _page(), control.name if control.kind == "hidden" else f"set_{control.name}"
    taken = before.taken if (before := page.sliders.get(control.name)) else 0
    page.sliders[control.name] = _Slider(control, key, on_move, taken)
    page.drawn.add(control.name)
    mount(
        "page",
        key,
        {"control": control.to_document(), "taken": taken},
        on_moved_change=lambda: None,
    )


def sliders(*names: str) -> list[Control]:
    """Those of them that this run has drawn."""
    page = _page()
    return [page.sliders[name].control for name in names if name in page.drawn]


def show(*parts: Part) -> None:
    """Send the present frames. The browser then asks for the others."""
    page = _page()
    for part in parts:
        settings = sorted(pair for pair in view.settings().items() if pair[0] not in part.names)
        basis = hashlib.sha256(
            repr((view.current_page(), settings, part.basis)).encode()
        ).hexdigest()
        _exhibit(frame := part.frame_at(part.now))
        data = part.to_document() | {"now": Packer().packet(part, part.now, frame), "basis": basis}
        page.offer.parts[part.id] = basis, part
        page.drawn.add(f"part {part.id}")
        mount("page", f"sl-part-{part.id}", data | {"address": f"{page.offer.address}/frames"})


def _exhibit(frame: Frame) -> None:
    exhibits().charts += [partial(frame.charts.__getitem__, name) for name in frame.charts]
    exhibits().tables += [html.rows for html in frame.slots.values() if isinstance(html, TableHtml)]


def slot(name: str, kind: str = "") -> None:
    st.html(render("live_slot", name=name, kind=kind))


def answer(part: str) -> None:
    slot(f"{part}/headline", "sl-answer")


def chart(name: str, alt: str, rem: float, *, picks: str = "", axis: str = "x") -> None:
    """A press or a drag along its `axis` moves the control that it `picks`."""
    st.html(render("chart", name=name, alt=alt, rem=rem, picks=picks, axis=axis))


def pictures_of(dataset: Dataset) -> PictureOf:
    """Their addresses. The dataset has passed the workspace's check, and no other is served."""
    offer, pictures = _page().offer, dataset.pictures
    offer.pictures[dataset.id] = pictures
    address = f"{offer.address}/pictures/{dataset.id}"
    return lambda row: f"{address}/{row}" if pictures.get(row) else None


def addresses() -> Callable[[bytes], str]:
    """A function that serves a photo to this tab alone, and gives its address."""
    return _page().offer.address_of


def picker(name: str, stops: Iterable[float], on_pick: Callable[[str], None]) -> str:
    """A control that only a press on a chart moves. Gives its name."""
    known = dict.fromkeys(map(stop_of, stops), "")
    slider(Control(f"pick_{name}", "", known, "", kind="hidden"), on_pick)
    return f"pick_{name}"
