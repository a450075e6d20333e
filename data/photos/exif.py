"""When and where a photo was taken, as its camera wrote it down."""

import datetime
import io
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from shortlist.core import InputError
from shortlist.data.photos.finding import Photo
from shortlist.data.photos.images import FORMATS

_UNREADABLE = (InputError, OSError, ValueError, TypeError, SyntaxError, EOFError, RuntimeError)


@dataclass(frozen=True)
class Whereabouts:
    date: str = ""
    """As in 2026-05-14, by the camera's own clock."""
    latitude: float | None = None
    longitude: float | None = None

    def __post_init__(self) -> None:
        if (self.latitude is None) != (self.longitude is None):
            raise InputError("A position needs both a latitude and a longitude. Give both.")
        if not (abs(self.latitude or 0) <= 90 and abs(self.longitude or 0) <= 180):
            raise InputError(
                "A latitude is from -90 to 90, and a longitude from -180 to 180. Give them in "
                "decimal degrees."
            )

    def __str__(self) -> str:
        position = f"at {self.latitude}, {self.longitude}"
        return f"{self.date or 'no date'}, {'no position' if self.latitude is None else position}"

    def otherwise(self, other: "Whereabouts") -> "Whereabouts":
        """With the other's date or position, where this has none."""
        placed = other if self.latitude is None else self
        return Whereabouts(self.date or other.date, placed.latitude, placed.longitude)


UNKNOWN = Whereabouts()


def whereabouts_of(photo: Photo) -> Whereabouts:
    """Whatever is missing or makes no sense is left empty."""
    date, position = "", UNKNOWN
    with suppress(*_UNREADABLE), Image.open(io.BytesIO(photo.read()), formats=FORMATS) as image:
        exif = image.getexif()
        date = _date(exif.get_ifd(IFD.Exif))
        position = _position(exif.get_ifd(IFD.GPSInfo))
    return Whereabouts(date).otherwise(position)


def _date(tags: dict[int, Any]) -> str:
    """Not the plain DateTime tag, which is when the file was last edited."""
    for tag in (Base.DateTimeOriginal, Base.DateTimeDigitized):
        with suppress(ValueError):
            return datetime.date.fromisoformat(
                str(tags.get(tag))[:10].replace(":", "-")
            ).isoformat()
    return ""


def _position(tags: dict[int, Any]) -> Whereabouts:
    latitude = _degrees(tags.get(GPS.GPSLatitude), tags.get(GPS.GPSLatitudeRef), "NS")
    longitude = _degrees(tags.get(GPS.GPSLongitude), tags.get(GPS.GPSLongitudeRef), "EW")
    # A camera with no fix writes zeros, or marks the measurement as void.
    if latitude == longitude == 0 or tags.get(GPS.GPSStatus) == "V":
        return UNKNOWN
    return Whereabouts("", latitude, longitude)


def _degrees(parts: Any, side: object, sides: str) -> float:
    sign = (1, -1)[list(sides).index(str(side)[:1].upper())]
    return sign * round(sum(float(part) / 60**at for at, part in enumerate(parts)), 6) + 0.0
