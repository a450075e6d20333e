"""Placing a photo on a GPX track, by its time."""

import datetime
import math
from bisect import bisect
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple
from xml.etree import ElementTree

from shortlist.data.metadata.whereabouts import UNKNOWN, Whereabouts, placed

_MOST_SECONDS_APART = 300
_METRES_IN_A_DEGREE, _RECEIVERS_ERROR, _METRES_A_SECOND_ON_FOOT = 111_200, 30, 1.4
# Clocks run from about an hour behind the sun to three ahead of it, in steps of half an hour.
_HALF_HOURS_AHEAD = range(-2, 7)


class _Point(NamedTuple):
    second: float
    latitude: float
    longitude: float

    def metres_to(self, other: "_Point") -> float:
        east = (other.longitude - self.longitude + 180) % 360 - 180
        east *= math.cos(math.radians(self.latitude))
        return _METRES_IN_A_DEGREE * math.hypot(east, other.latitude - self.latitude)


class Track:
    def __init__(self, files: Iterable[bytes]) -> None:
        self._points = sorted(point for data in files for point in _points_in(data))

    def position_of(self, taken: Whereabouts) -> Whereabouts:
        """Few cameras note their time zone. The uncertainty then covers every one that fits."""
        if not (taken.time and self._points):
            return UNKNOWN
        moment = datetime.datetime.fromisoformat(f"{taken.date}T{taken.time}")
        second, shifts = _second_of(moment), {0}
        if moment.tzinfo is None:
            by_the_sun = round(self._nearest(second).longitude / 7.5)
            shifts |= {1800 * (by_the_sun + ahead) for ahead in _HALF_HOURS_AHEAD}
        seconds = (second - shift for shift in sorted(shifts))
        nearest = ((self._nearest(at), at) for at in seconds)
        found = [
            (point, at) for point, at in nearest if abs(point.second - at) <= _MOST_SECONDS_APART
        ]
        if not found:
            return UNKNOWN
        radius, middle = min(
            (max(middle.metres_to(point) + self._strayed(point, at) for point, at in found), middle)
            for middle, _ in found
        )
        return placed(middle.latitude, middle.longitude, "", round(radius) + _RECEIVERS_ERROR)

    def _around(self, second: float) -> list[_Point]:
        after = bisect(self._points, (second,))
        return self._points[max(after - 1, 0) : after + 1]

    def _nearest(self, second: float) -> _Point:
        return min(self._around(second), key=lambda point: abs(point.second - second))

    def _strayed(self, point: _Point, second: float) -> float:
        """How far one may have been from this point then, at the track's speed or on foot."""
        first, last = self._around(second)[0], self._around(second)[-1]
        speed = first.metres_to(last) / max(last.second - first.second, 1)
        return max(speed, _METRES_A_SECOND_ON_FOOT) * abs(point.second - second)


def _second_of(moment: datetime.datetime) -> float:
    return moment.replace(tzinfo=moment.tzinfo or datetime.UTC).timestamp()


def _points_in(data: bytes) -> list[_Point]:
    points = []
    with suppress(ElementTree.ParseError, ValueError, LookupError):
        for element in ElementTree.fromstring(data).iterfind(".//{*}trkpt"):
            with suppress(ValueError):
                moment = datetime.datetime.fromisoformat(element.findtext("{*}time", "").strip())
                latitude, longitude = (float(element.get(axis, "")) for axis in ("lat", "lon"))
                if placed(latitude, longitude) != UNKNOWN:
                    points.append(_Point(_second_of(moment), latitude, longitude))
    return points
