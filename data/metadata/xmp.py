"""XMP, as photo managers write it into a file or beside it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from xml.dom import minidom
from xml.parsers.expat import ExpatError

from shortlist.data.metadata.whereabouts import UNKNOWN, Whereabouts, dated, placed

_RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
_SPACES = {
    "dc": "http://purl.org/dc/elements/1.1/",
    "digiKam": "http://www.digikam.org/ns/1.0/",
    "exif": "http://ns.adobe.com/exif/1.0/",
    "exifEX": "http://cipa.jp/exif/1.0/",
    "lr": "http://ns.adobe.com/lightroom/1.0/",
    "photoshop": "http://ns.adobe.com/photoshop/1.0/",
    "xmp": "http://ns.adobe.com/xap/1.0/",
}
_EMPTY = f'<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="{_RDF}"/></x:xmpmeta>'
_PACKET = '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>{}<?xpacket end="w"?>'


class Xmp:
    """One that cannot be read is empty. It is a DOM, which keeps other programs' prefixes."""

    def __init__(self, data: bytes = b"") -> None:
        self._document = minidom.parseString(_EMPTY)
        with suppress(ExpatError, ValueError, LookupError):
            document = minidom.parseString(data.strip(b"\0 \r\n"))
            if document.getElementsByTagNameNS(_RDF, "RDF"):
                self._document = document

    def _descriptions(self) -> Sequence[minidom.Element]:
        return self._document.getElementsByTagNameNS(_RDF, "Description")

    def _elements(self, name: str) -> Sequence[minidom.Element]:
        prefix, local = name.split(":")
        return self._document.getElementsByTagNameNS(_SPACES[prefix], local)

    def _text(self, *names: str) -> str:
        """Of the first that has any. A property may be an attribute or an element."""
        texts = []
        for name in names:
            prefix, local = name.split(":")
            texts += [each.getAttributeNS(_SPACES[prefix], local) for each in self._descriptions()]
            texts += map(_text_of, self._elements(name))
        return next(filter(None, texts), "")

    @property
    def keywords(self) -> list[str]:
        lists = self._elements("dc:subject")
        return [
            _text_of(item) for each in lists for item in each.getElementsByTagNameNS(_RDF, "li")
        ]

    def date(self) -> Whereabouts:
        return dated(self._text("exif:DateTimeOriginal", "photoshop:DateCreated"))

    def position(self) -> Whereabouts:
        latitude, longitude = self._text("exif:GPSLatitude"), self._text("exif:GPSLongitude")
        if not (latitude and longitude):
            return UNKNOWN
        error = self._text("exif:GPSHPositioningError", "exifEX:GPSHPositioningError")
        datum, metres = self._text("exif:GPSMapDatum"), float(Fraction(error or 0))
        return placed(_degrees(latitude), _degrees(longitude), datum, metres)

    def describe(self, title: str, keywords: Sequence[str], taken: Whereabouts) -> None:
        """These take the place of what it said before. The rest stays."""
        simple = {}
        if taken.date:
            simple["exif:DateTimeOriginal"] = "T".join(filter(None, [taken.date, taken.time]))
        if taken.latitude is not None and taken.longitude is not None:
            simple["exif:GPSLatitude"] = _written(taken.latitude, "NS")
            simple["exif:GPSLongitude"] = _written(taken.longitude, "EW")
        self._remove_from_trees(set(self.keywords).difference(keywords))
        for name in ("dc:title", "dc:subject", *simple):
            self._remove(name)
        root = self._document.getElementsByTagNameNS(_RDF, "RDF")[0]
        about = next((each.getAttributeNS(_RDF, "about") for each in self._descriptions()), "")
        ours = self._add(root, "rdf:Description")
        spaces = {"xmlns:rdf": _RDF} | {f"xmlns:{at}": _SPACES[at] for at in ("dc", "exif")}
        for name, value in (spaces | {"rdf:about": about} | simple).items():
            ours.setAttribute(name, value)
        titles = self._add(self._add(ours, "dc:title"), "rdf:Alt")
        self._add(titles, "rdf:li", title).setAttribute("xml:lang", "x-default")
        bag = self._add(self._add(ours, "dc:subject"), "rdf:Bag")
        for keyword in keywords:
            self._add(bag, "rdf:li", keyword)

    def _add(self, parent: minidom.Element, name: str, text: str = "") -> minidom.Element:
        element = parent.appendChild(self._document.createElement(name))
        element.appendChild(self._document.createTextNode("".join(filter(str.isprintable, text))))
        return element

    def _remove_from_trees(self, keywords: set[str]) -> None:
        """Photo managers keep each keyword again under its parents, and would read it back."""
        for tree in (
            *self._elements("lr:hierarchicalSubject"),
            *self._elements("digiKam:TagsList"),
        ):
            for item in tree.getElementsByTagNameNS(_RDF, "li"):
                if item.parentNode and re.split("[|/]", _text_of(item))[-1] in keywords:
                    item.parentNode.removeChild(item)

    def _remove(self, name: str) -> None:
        prefix, local = name.split(":")
        for element in self._elements(name):
            if element.parentNode:
                element.parentNode.removeChild(element)
        for description in self._descriptions():
            if description.hasAttributeNS(_SPACES[prefix], local):
                description.removeAttributeNS(_SPACES[prefix], local)

    def __bytes__(self) -> bytes:
        root = self._document.documentElement
        return _PACKET.format(root.toxml() if root else "").encode()


def _text_of(element: minidom.Element) -> str:
    texts = (node.data for node in element.childNodes if isinstance(node, minidom.Text))
    return "".join(texts).strip()


def _degrees(text: str) -> float:
    """
    >>> _degrees("3,30.0W"), _degrees("50,45,0N"), _degrees("-3.5")
    (-3.5, 50.75, -3.5)
    """
    degrees = sum(float(part) / 60**at for at, part in enumerate(text.rstrip("NSEW").split(",")))
    return -abs(degrees) if text[-1] in "SW" else degrees


def _written(degrees: float, sides: str) -> str:
    whole, minutes = divmod(abs(degrees) * 60, 60)
    return f"{whole:.0f},{minutes:.6f}{sides[degrees < 0]}"
