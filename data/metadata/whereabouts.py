"""When and where a photo was taken."""

import datetime
from dataclasses import dataclass

from shortlist.core import InputError

# A clock that was never set starts from the first of January, often of one of these years.
_EPOCHS = (1904, 1970, 1980, 2000)


@dataclass(frozen=True)
class Whereabouts:
    date: str = ""
    """As in 2026-05-14, by the camera's own clock."""
    latitude: float | None = None
    longitude: float | None = None
    time: str = ""
    """As in 09:30:00, with an offset such as +02:00 if that is known."""
    uncertainty: float | None = None
    """Of the position, in metres."""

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
        """A copy that takes the other's date or position, where this has none."""
        placed = other if self.latitude is None else self
        dated = other if self.date in ("", other.date) and not self.time else self
        # A radius that was given alone is for positions that state none.
        radius = placed.uncertainty or (self.uncertainty if self.latitude is None else None)
        return Whereabouts(dated.date, placed.latitude, placed.longitude, dated.time, radius)


UNKNOWN = Whereabouts()


def dated(text: str) -> Whereabouts:
    """From ISO 8601. A date that only an unset clock would give is left out.

    >>> dated("2026-05-14T09:30+02:00").time, dated("2015-01-01 00:03:11").date
    ('09:30:00+02:00', '')
    """
    try:
        moment = datetime.datetime.fromisoformat(text.strip("\0 ")).replace(microsecond=0)
    except ValueError:
        return UNKNOWN
    has_time, tomorrow = ":" in text, datetime.date.today() + datetime.timedelta(days=1)
    was_just_reset = has_time and (moment.day, moment.hour) == (1, 0)
    if moment.date() > tomorrow or (
        moment.month == 1 and (was_just_reset or moment.year in _EPOCHS)
    ):
        return UNKNOWN
    date, _, time = moment.isoformat().partition("T")
    return Whereabouts(date, time=time * has_time)


def placed(
    latitude: float, longitude: float, datum: str = "", uncertainty: float = 0
) -> Whereabouts:
    """A camera with no fix writes zeros. An old national datum is off by hundreds of metres."""
    name = "".join(filter(str.isalnum, datum)).upper()
    like_wgs84 = ("WGS84", "WGS1984", "EPSG4326", "ETRS89", "NAD83", "GDA", "JGD", "ITRF", "NZGD2")
    is_on_earth = abs(latitude) <= 90 and abs(longitude) <= 180
    if latitude == longitude == 0 or not is_on_earth or (name and not name.startswith(like_wgs84)):
        return UNKNOWN
    metres = max(round(uncertainty, 1), 1) if 0 < uncertainty < 2e7 else None
    return Whereabouts("", round(latitude, 6) + 0.0, round(longitude, 6) + 0.0, "", metres)
