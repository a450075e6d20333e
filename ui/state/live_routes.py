"""What a live view fetches beside its page: modules, other frames, pictures and names."""

import hashlib
import json
import secrets
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from weakref import WeakValueDictionary

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from shortlist.data.limits import TYPED_CHARACTERS
from shortlist.data.photos.pictures import Pictures
from shortlist.ui import manual
from shortlist.ui.state.classroom import COOKIE, VISITORS
from shortlist.ui.views.parts import Packer, Part, as_json
from shortlist.ui.views.vega import vega_script
from shortlist.workflows.identify.name_search import NameSearch
from shortlist.workflows.runtime.visitors import Visitor

_MOST_BYTES_ASKED = 500_000
_NAMES_SHOWN = 6
PHOTOS_KEPT = 1000
_OFFERS: "WeakValueDictionary[str, Offer]" = WeakValueDictionary()


@dataclass(eq=False)
class Offer:
    """What one tab's page has drawn. Its secret address lasts as long as its session."""

    visitor: Visitor | None
    token: str = field(default_factory=secrets.token_hex)
    parts: dict[str, tuple[str, Part]] = field(default_factory=dict)
    """By id, each with a digest of all that its frames depend on."""
    pictures: dict[str, Pictures] = field(default_factory=dict)
    """By dataset."""
    photos: OrderedDict[int, bytes] = field(default_factory=OrderedDict)
    """The latest of those that belong to no dataset, by digest."""
    searches: dict[str, Callable[[], NameSearch]] = field(default_factory=dict)
    """For the name box, by the token of the button that opens it."""

    @staticmethod
    def to(visitor: Visitor | None) -> "Offer":
        offer = Offer(visitor)
        _OFFERS[offer.token] = offer
        return offer

    @property
    def address(self) -> str:
        return f"live/{self.token}"

    def address_of(self, jpeg: bytes) -> str:
        """It is empty where there is no picture."""
        if not jpeg:
            return ""
        number = int(hashlib.sha256(jpeg).hexdigest()[:15], 16)
        self.pictures["photos"], self.photos[number] = self.photos, jpeg
        self.photos.move_to_end(number)
        return f"{self.address}/pictures/photos/{number}"

    def forget_old_photos(self) -> None:
        """Before a run draws, so that it keeps all of its own, however many they are."""
        while len(self.photos) > PHOTOS_KEPT:
            self.photos.popitem(last=False)


def _offer_for(request: Request) -> Offer:
    """Another visitor gets nothing, even with the address."""
    offer, cookie = _OFFERS.get(request.path_params["token"]), request.cookies.get(COOKIE, "")
    if offer is None or (offer.visitor and offer.visitor is not VISITORS.if_present(cookie)):
        raise HTTPException(404)
    return offer


async def _frames(request: Request) -> Response:
    offer, length = _offer_for(request), request.headers.get("content-length", "")
    if not (length.isdecimal() and int(length) <= _MOST_BYTES_ASKED):
        raise HTTPException(413)
    try:
        wishes = [(str(a), str(b), [*map(str, c)]) for a, b, c in json.loads(await request.body())]
    except (ValueError, TypeError) as error:
        raise HTTPException(400) from error

    def lines() -> Iterator[str]:
        packer = Packer()
        for part_id, wanted, values in wishes:
            basis, part = offer.parts.get(part_id, ("", None))
            if part and basis == wanted and part.has(values):
                with suppress(ValueError):  # A release then brings the page, which says why.
                    yield f"{as_json(packer.packet(part, values))}\n"

    # Nothing on the way holds back this type to compress it, so the nearest frames come at once.
    return StreamingResponse(
        lines(), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"}
    )


def _picture(request: Request) -> Response:
    pictures = _offer_for(request).pictures.get(request.path_params["dataset"])
    if pictures is None or not (jpeg := pictures.get(min(request.path_params["row"], 2**62))):
        raise HTTPException(404)
    return Response(
        jpeg, media_type="image/jpeg", headers={"Cache-Control": "private, max-age=600"}
    )


def _names(request: Request) -> Response:
    if (search_of := _offer_for(request).searches.get(request.path_params["button"])) is None:
        raise HTTPException(404)
    search, text = search_of(), request.query_params.get("text", "")[:TYPED_CHARACTERS]
    found = search.find(text)
    known = [*found.matches, *found.similar] if text.strip() else search.names
    options = [(name, search.common.beside(name)) for name in known[:_NAMES_SHOWN]]
    options += [(found.new, f"Add “{found.new}” as a new name")] * bool(found.new)
    n_more = max(0, len(found.matches) - _NAMES_SHOWN)
    return JSONResponse({"options": options, "meant": found.meant, "more": n_more})


def _vega(request: Request) -> Response:
    return Response(
        vega_script(), media_type="text/javascript", headers={"Cache-Control": "max-age=86400"}
    )


def routes() -> list[BaseRoute]:
    return [
        Mount("/live/web", StaticFiles(directory=Path(__file__).parents[1] / "web")),
        Mount(f"/{manual.ADDRESS}", StaticFiles(directory=manual.FOLDER)),
        Route("/live/vega.js", _vega),
        Route("/live/{token}/frames", _frames, methods=["POST"]),
        Route("/live/{token}/names/{button}", _names),
        Route("/live/{token}/pictures/{dataset}/{row:int}", _picture),
    ]
