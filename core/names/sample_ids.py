"""The one id matcher, for labels, votes, second models and pictures."""

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import takewhile

from shortlist.core.names.class_names import name_key

_Parts = tuple[str, ...]
SPLIT_FOLDERS = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("val", "valid", "validation"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_EXTENSION = re.compile(r"(?<=\S)\.[A-Za-z][A-Za-z0-9]{1,4}$")


class IdIndex:
    """Matches two ids where one path ends in the other, and nothing else competes for either.

    Case, leading zeros and an extension that one side lacks do not matter.

    >>> index = IdIndex(["set/Oak/1.JPG", "007.png", "a/2.jpg", "b/2.jpg"])
    >>> index.match(["oak/1.jpg", "7", "2"])
    {0: 0, 1: 1}
    """

    def __init__(self, known: Sequence[str]) -> None:
        self._known = known
        self._spelt: dict[str, int | None] = {}
        for at, name in enumerate(known):
            self._spelt[name] = None if name in self._spelt else at

    def match(self, ids: Sequence[str]) -> dict[int, int]:
        """A map from each position in `ids` to its position among the known ids."""
        exact = {
            row: at
            for row, name in enumerate(ids)
            if name and (at := self._spelt.get(name)) is not None
        }
        wanted = {row: _parts(name) for row, name in enumerate(ids) if name and row not in exact}
        if not wanted:
            return exact
        loose = {
            row: min(found) for row, parts in wanted.items() if len(found := self._like(parts)) == 1
        }
        claims: dict[int, set[_Parts]] = defaultdict(set)
        for row, at in (exact | loose).items():
            claims[at].add(wanted.get(row, ()))
        whole = self._paths[0]
        undisputed = {
            row: at
            for row, at in loose.items()
            if len(claims[at]) == 1 or at in whole.get(wanted[row], ())
        }
        return dict(sorted((exact | undisputed).items()))

    def match_moved(self, ids: Sequence[str]) -> tuple[dict[int, int], list[str]]:
        """As `match`, but the same files may lie in another top folder, which gives a notice."""
        if matches := self.match(ids):
            return matches, []
        ours, theirs = _top_folder(self._known), _top_folder(ids)
        inner = IdIndex([name.removeprefix(ours) for name in self._known])
        matches = inner.match([name.removeprefix(theirs) for name in ids])
        if not (ours and theirs) or len(matches) < min(len(ids), len(self._known)):
            return {}, []
        return matches, [
            f"The ids start with “{ours}” on one side and “{theirs}” on the other, and were "
            "matched without those folders. Check that they are the same samples."
        ]

    def _like(self, parts: _Parts) -> set[int]:
        whole, ending, bare = self._paths
        stem = _without_extension(parts)
        for found in (
            whole.get(parts),
            ending.get(parts),
            *(whole.get(parts[start:]) for start in range(1, len(parts))),
            *(whole.get(stem[start:], set()) & bare for start in range(len(stem))),
            ending.get(stem, set()) & bare,
        ):
            if found:
                return found
        return set()

    @cached_property
    def _paths(self) -> tuple[dict[_Parts, set[int]], dict[_Parts, set[int]], set[int]]:
        """The known ids by their whole path and by its endings, and those with no extension."""
        whole: dict[_Parts, set[int]] = defaultdict(set)
        ending: dict[_Parts, set[int]] = defaultdict(set)
        bare = set()
        for at, name in enumerate(self._known):
            forms = {parts := _parts(name), _without_extension(parts)}
            if len(forms) == 1:
                bare.add(at)
            for form in forms:
                whole[form].add(at)
                for start in range(len(form)):
                    ending[form[start:]].add(at)
        return whole, ending, bare


def are_file_names(cells: Sequence[str]) -> bool:
    """
    >>> are_file_names(["a/1.jpg", "2.HEIC"]), are_file_names(["Acer.alba", "0.5"])
    (True, False)
    """
    endings = r"(?i)\.(jpe?g|png|heic|tiff?|webp|bmp|gif|wav|mp3|flac|mp4)$"
    return 2 * sum(bool(re.search(endings, cell)) for cell in cells[:200]) > len(cells[:200])


def split_of(path: str) -> str:
    """
    >>> split_of("set/Val/oak/1.jpg"), split_of("oak/test")
    ('validation', '')
    """
    return next(filter(None, map(SPLIT_FOLDERS.get, _parts(path)[:-1])), "")


def _parts(path: str) -> _Parts:
    parts = re.split(r"[/\\]", name_key(path))
    return tuple(_unpadded(part) for part in parts if part not in ("", ".", ".."))


def _without_extension(parts: _Parts) -> _Parts:
    return (*parts[:-1], *(_unpadded(_EXTENSION.sub("", last)) for last in parts[-1:]))


def _unpadded(part: str) -> str:
    return part.lstrip("0") or "0" if part.isdigit() else part


def _top_folder(ids: Sequence[str]) -> str:
    """What the first and the last in order share, all of them share."""
    if len(ids) < 2:
        return ""
    first, last = (re.findall(r"[^/\\]*[/\\]", name) for name in (min(ids), max(ids)))
    shared = takewhile(lambda pair: pair[0] == pair[1], zip(first, last, strict=False))
    return "".join(folder for folder, _ in shared)
