"""Which photos show one specimen, going by their folders or their file names.

Pooling two plants gives a wrong answer, and failing to pool one gives only a weaker one. So a
name that could be read either way stands alone.
"""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

GROUPINGS = {
    "photo": "One per photo",
    "all": "All photos are one",
    "folder": "One per folder",
    "name": "By file name",
    "typed": "I will type them",
}

VIEWS = (
    "leaf|leaves|bark|flowers?|fruits?|seeds?|buds?|twig|stem|trunk|cones?|habit|whole|detail|"
    "closeup|top|side|front|back|upper|lower|under|underside"
)
_VIEW = re.compile(rf"(?i)(?<=.)[ _-]+({VIEWS})[ _-]*\d{{0,3}}$")
_COPY = re.compile(r"(?<=.) ?\(\d+\)$")
_WORDS_AFTER_A_NUMBER = re.compile(r"(?<=\d)([ _-]+[^\W\d_]+)+$")
_COUNTER = re.compile(r"(?<=\d)[ _-]+0?\d\d?$")
_FROM_A_CAMERA = re.compile(r"(?i)(img|dsc\w?|pxl|image|photo|scan|camera)")
_DAY = re.compile(r"(?<!\d)((19|20)\d\d([-_.]?\d\d){2}|(\d\d?[-_.]){2}(19|20)\d\d)$")
_BY_A_MACHINE = re.compile(
    rf"{_FROM_A_CAMERA.pattern}[ _-]?\d+$|\d\d[.:_-]?\d\d[.:_-]?\d\d( [ap]m)?$"
)
_YEAR_OR_TIME = re.compile(r"(?<!\d)(19|20)\d\d([ _.T-]?\d\d)*$")


def specimen_names(paths: Sequence[str], grouping: str) -> list[str]:
    """Each photo's specimen; "" where it stands alone.

    >>> specimen_names(["trip/K-12_leaf.jpg", "trip/K-12 (2).jpg", "trip/K-13.jpg"], "name")
    ['trip/K-12', 'trip/K-12', 'trip/K-13']
    """
    if grouping == "folder":
        return [path.rpartition("/")[0] for path in paths]
    if grouping == "name":
        files = map(PurePosixPath, paths)
        return [str(file.parent / _specimen_in(file.stem)) for file in files]
    if grouping == "all" and paths:
        return [PurePosixPath(min(paths)).stem] * len(paths)
    return [""] * len(paths)


def _specimen_in(stem: str) -> str:
    """The name without the ending that tells one photo of a specimen from another."""
    whole = _COPY.sub("", stem)
    if _BY_A_MACHINE.search(whole) and whole != stem:  # Another photo that got the same name.
        return stem
    name = _WORDS_AFTER_A_NUMBER.sub("", _VIEW.sub("", whole))
    if name == whole and not _YEAR_OR_TIME.search(uncounted := _COUNTER.sub("", name)):
        name = uncounted
    return stem if _DAY.search(name) or _FROM_A_CAMERA.fullmatch(name) else name
