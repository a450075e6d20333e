"""The files that come with photos and are no more photos: sidecars, tracks, RAW files, videos."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from posixpath import basename, splitext

_PICTURES = (
    ".jpg", ".jpeg", ".png", ".heic", ".heif", ".hif", ".webp", ".avif", ".tif", ".tiff", ".jp2",
    ".bmp", ".gif",
)  # fmt: skip
_RAW = (
    ".dng", ".cr2", ".cr3", ".crw", ".nef", ".nrw", ".arw", ".srf", ".sr2", ".raf", ".orf", ".ori",
    ".rw2", ".rwl", ".pef", ".srw", ".x3f", ".3fr", ".iiq", ".gpr",
)  # fmt: skip
_VIDEOS = (
    ".mov", ".mp4", ".m4v", ".avi", ".mts", ".3gp", ".mp", ".mp~2",
)  # fmt: skip
_NEVER_ALONE = (
    ".xmp", ".gpx", ".aae", ".thm", ".lrv", ".pp3", ".dop", ".on1", ".arp", ".cos", ".nksc",
    ".acr", ".ctg", ".lrcat",
)  # fmt: skip
_NOTES = (
    ".json", ".txt", ".xml", ".csv", ".yaml", ".wav",
)  # fmt: skip
# Google Takeout cuts this ending short at any letter, and numbers a repeated name after it.
_TAKEOUT = re.compile(r"(?P<stem>.*?)(?P<ending>\.\w+)(\.(s[a-z-]*)?)?(?P<copy>\(\d+\))?\.json")
_OF_TAKEOUT = re.compile(r"(^|/)takeout[^/]*/.*\.(json|html)$")
_EDITED = re.compile(r"-(edited|bearbeitet|modifié|editado)$")


class Companions:
    """The files that only accompany a photo, by their position among the names.

    Attributes:
        sidecars: Those of each photo that has any.
        tracks: They may tell of any photo.
        passed_over: Sidecars, tracks and the like, of which nothing need be said.
        problems: Why a RAW file or a video is skipped.
    """

    def __init__(self, names: Sequence[str]) -> None:
        names = [name.casefold() for name in names]
        pictures, repeats = defaultdict[str, list[int]](list), Counter(names)
        for at, (stem, ending) in enumerate(map(splitext, names)):
            if ending in _PICTURES:
                plain = _EDITED.sub("", stem)
                for key in {stem, stem + ending, plain, plain + ending}:
                    pictures[key].append(at)
        self.sidecars: dict[int, list[int]] = defaultdict(list)
        self.tracks = [at for at, name in enumerate(names) if name.endswith(".gpx")]
        self.passed_over, self.problems = set[int](), dict[int, str]()
        is_takeout = any(".supp" in name and _described_by(name) for name in names)
        for at, (stem, ending) in enumerate(map(splitext, names)):
            if ending in _PICTURES:
                continue
            shot = splitext(stem)[0] if splitext(stem)[1] in _RAW else stem
            described = _described_by(names[at])
            photos = pictures.get(described or shot, [])
            if ending in _RAW:
                self.problems[at] = "It is a RAW file. " + (
                    "The picture beside it is used." if photos else "Export a picture from it."
                )
            elif ending in _VIDEOS and not photos:
                self.problems[at] = "It is a video. Take a still from it."
            elif (
                ending in _NEVER_ALONE
                or described
                or (photos and ending in _NOTES + _VIDEOS)
                or _OF_TAKEOUT.search(names[at])
                or (is_takeout and basename(names[at]) == "metadata.json")
            ):
                self.passed_over.add(at)
                for photo in photos if ending in (".xmp", ".json") else ():
                    if repeats[names[photo]] == repeats[names[at]] == 1:
                        self.sidecars[photo].append(at)


def _described_by(name: str) -> str:
    """
    >>> _described_by("a.jpg.supplemental-me(1).json"), _described_by("labels.v2.json")
    ('a(1).jpg', '')
    """
    found = _TAKEOUT.fullmatch(name)
    if not found or found["ending"] not in _PICTURES + _RAW + _VIDEOS:
        return ""
    return f"{found['stem']}{found['copy'] or ''}{found['ending']}"
