"""Which site each photo is from, going by its folders."""

import re
from collections.abc import Sequence
from itertools import takewhile
from pathlib import PurePosixPath

from PIL import Image

from shortlist.workflows.photos.specimen_names import VIEWS
from shortlist.workflows.records.record import NO_SITE

# What cameras, and people sorting their photos, call a folder that is no place. A marsh has an
# upper and a lower part more often than a leaf's two sides get a folder each.
_NO_PLACE = re.compile(
    rf"(?i)(?!upper|lower)(({VIEWS}|close[ _-]?up|macro|raw|jpe?g|edit|edited|original|export|"
    r"extra|photo|picture|image|dcim)s?[ _-]*\d*|(?-i:[1-9]\d\d[A-Z_]{5}))"
)


def sites_of(files: Sequence[str], outside: str) -> list[str]:
    """The first folders in which the paths differ. `outside` is the path that they lie in.

    >>> sites_of(["May/Fen/a.jpg", "May/Wood/2/b.jpg", "May/c.jpg"], "day")
    ['Fen', 'Wood', 'May']
    >>> sites_of(["a.jpg", "close-ups/b.jpg", "by the gate/c.jpg"], "/photos/Fen")
    ['Fen', 'Fen', 'Fen']
    """
    folders = [_places(PurePosixPath(file).parent) for file in files]
    endings = Image.registered_extensions()
    of_photos = [
        each
        for each, file in zip(folders, files, strict=True)
        if PurePosixPath(file).suffix.lower() in endings
    ] or folders
    levels = zip(*of_photos, strict=False)
    depth = len(list(takewhile(lambda level: len(set(level)) == 1, levels)))
    top = [NO_SITE, *_places(PurePosixPath(outside)), *of_photos[0][:depth]][-1]
    below = [each[depth] for each in of_photos if len(each) > depth]
    # A folder with photos of its own is itself the site, unless they are strays among several.
    if len(set(below)) < 2 or 2 * len(below) <= len(of_photos):
        return [top] * len(files)
    return [each[depth] if len(each) > depth else top for each in folders]


def _places(path: PurePosixPath) -> list[str]:
    return [part for part in path.parts if part != "/" and not _NO_PLACE.fullmatch(part)]
