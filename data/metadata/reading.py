"""What a photo and its sidecars say of it. Whatever is missing or makes no sense is left empty."""

import datetime
import io
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from PIL import Image

from shortlist.core import InputError
from shortlist.data.metadata import exif
from shortlist.data.metadata.tracks import Track
from shortlist.data.metadata.whereabouts import UNKNOWN, Whereabouts, dated, placed
from shortlist.data.metadata.xmp import Xmp
from shortlist.data.photos.finding import Photo
from shortlist.data.photos.images import FORMATS


def whereabouts_of(photo: Photo) -> Whereabouts:
    """An XMP sidecar holds a person's corrections, and so comes before the camera."""
    taken = corrections_to(photo)
    # Tags come from any camera or editor, and Pillow may raise anything over them.
    with suppress(Exception), _opened(photo) as image:
        tags, own = image.getexif(), _xmp_in(image)
        readers = [partial(exif.date_in, tags), partial(exif.position_in, tags)]
        taken = taken.otherwise(_first_of([*readers, own.position, own.date]))
    taken = taken.otherwise(_first_of(partial(_from_takeout, x) for x in _sidecars(photo, ".json")))
    tracks = tuple(each for each in photo.sidecars if each.name.lower().endswith(".gpx"))
    return taken.otherwise(track_of(tracks).position_of(taken))


def corrections_to(photo: Photo) -> Whereabouts:
    return _first_of(f for x in map(Xmp, _sidecars(photo, ".xmp")) for f in (x.date, x.position))


def keywords_of(photo: Photo) -> list[str]:
    keywords = [word for data in _sidecars(photo, ".xmp") for word in Xmp(data).keywords]
    with suppress(Exception), _opened(photo) as image:
        return keywords or _xmp_in(image).keywords
    return keywords


@lru_cache(maxsize=2)
def track_of(files: tuple[Photo, ...]) -> Track:
    return Track(_contents(files, ".gpx"))


def _first_of(readers: Iterable[Callable[[], Whereabouts]]) -> Whereabouts:
    taken = UNKNOWN
    for read in readers:
        with suppress(Exception):
            taken = taken.otherwise(read())
    return taken


def _opened(photo: Photo) -> Image.Image:
    return Image.open(io.BytesIO(photo.read()), formats=FORMATS)


def _xmp_in(image: Image.Image) -> Xmp:
    return Xmp(image.info.get("xmp") or b"")


def _sidecars(photo: Photo, ending: str) -> Iterator[bytes]:
    return _contents(photo.sidecars, ending)


def _contents(files: tuple[Photo, ...], ending: str) -> Iterator[bytes]:
    for file in files:
        if file.name.lower().endswith(ending):
            with suppress(InputError):
                yield file.read()


def _from_takeout(data: bytes) -> Whereabouts:
    """Google gives the moment without its time zone. The sun's gives the day, but not the hour."""
    fields: dict[str, Any] = json.loads(data)
    position = UNKNOWN
    for place in filter(None, map(fields.get, ("geoData", "geoDataExif"))):
        position = position.otherwise(placed(place["latitude"], place["longitude"]))
    if "photoTakenTime" not in fields:
        return position
    second = int(fields["photoTakenTime"]["timestamp"]) + 240 * (position.longitude or 0)
    day = datetime.datetime.fromtimestamp(second, datetime.UTC).date()
    return position.otherwise(dated(day.isoformat()))
