"""The date and position in a photo's EXIF tags."""

import datetime
import math
from typing import Any

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from shortlist.data.metadata.whereabouts import UNKNOWN, Whereabouts, dated, placed

# Not the plain DateTime tag, which is when the file was last edited.
_CLOCKS = {
    Base.DateTimeOriginal: Base.OffsetTimeOriginal,
    Base.DateTimeDigitized: Base.OffsetTimeDigitized,
}


def date_in(exif: Image.Exif) -> Whereabouts:
    """A clock that is days behind the satellites' was never set. An old fix makes it seem ahead."""
    tags, taken = exif.get_ifd(IFD.Exif), UNKNOWN
    for clock, offset in _CLOCKS.items():
        text = _iso(tags.get(clock))
        for reading in (
            text + str(tags.get(offset, "")),
            text,
            text[:10] * (not text[11:12].isdigit()),
        ):
            taken = taken if taken.date else dated(reading)
    satellites = dated(_iso(exif.get_ifd(IFD.GPSInfo).get(GPS.GPSDateStamp)))
    if taken.date and satellites.date:
        day, true_day = (datetime.date.fromisoformat(each.date) for each in (taken, satellites))
        return UNKNOWN if (true_day - day).days > 1 else taken
    return taken


def _iso(value: object) -> str:
    text = str(value).strip("\0 ")
    return text[:10].replace(":", "-") + text[10:]


def position_in(exif: Image.Exif) -> Whereabouts:
    tags = exif.get_ifd(IFD.GPSInfo)
    if tags.get(GPS.GPSStatus) == "V" or GPS.GPSLatitude not in tags:  # V is for void.
        return UNKNOWN
    return placed(
        _degrees(tags[GPS.GPSLatitude], tags[GPS.GPSLatitudeRef], "NS"),
        _degrees(tags[GPS.GPSLongitude], tags[GPS.GPSLongitudeRef], "EW"),
        str(tags.get(GPS.GPSMapDatum, "")),
        float(tags.get(GPS.GPSHPositioningError, 0)),
    )


def _degrees(parts: Any, side: object, sides: str) -> float:
    """With decimal degrees or minutes, some cameras write the rest as 0/0."""
    whole, *rest = map(float, parts if isinstance(parts, tuple) else [parts])
    fractions = (part / 60**at for at, part in enumerate(rest, start=1) if not math.isnan(part))
    return (1, -1)[list(sides).index(str(side)[:1].upper())] * (whole + sum(fractions))
