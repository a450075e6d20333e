"""A copy of a photo with a name written into it. Its pixels are not encoded again."""

import io
import re
import struct
import zlib
from collections.abc import Callable, Iterator
from itertools import product

from PIL import Image
from PIL.ExifTags import Base

from shortlist.data.metadata.xmp import Xmp
from shortlist.data.photos.images import FORMATS, load_image, orientation_of

_JPEG, _PNG = b"\xff\xd8", b"\x89PNG\r\n\x1a\n"
_XMP_IN_JPEG, _XMP_IN_PNG = b"http://ns.adobe.com/xap/1.0/\0", b"XML:com.adobe.xmp\0"
_APP0, _APP1, _APP13, _SCAN, _END, _COMMENT = 0xE0, 0xE1, 0xED, 0xDA, 0xD9, 0xFE
_IPTC, _IPTC_TITLE_AND_KEYWORD = b"8BIM\x04\x04\0\0", (b"\x1c\x02\x05", b"\x1c\x02\x19")
_LARGEST_SEGMENT = 65_533
_NEEDED_IN_JPEG = (b"JFIF\0", b"ICC_PROFILE\0", b"Adobe")
_NEEDED_IN_PNG = (b"IHDR", b"PLTE", b"IDAT", b"IEND", b"tRNS", b"iCCP", b"sRGB", b"gAMA", b"cHRM")
_MARKER = re.compile(rb"\xff[^\x00\xff\xd0-\xd7]")
_ENDINGS = {"HEIF": ".heic", "JPEG2000": ".jp2", "TIFF": ".tif"}


def tagged(data: bytes, describe: Callable[[Xmp], None], *, bare: bool) -> dict[str, bytes]:
    """The files of the copy, by their endings. Formats but JPEG and PNG get an XMP sidecar.

    A `bare` copy has only what is needed to show it, since a maker's notes, a second picture or a
    video at its end may each hold the position. Other formats then become PNG, which loses nothing.
    """
    with Image.open(io.BytesIO(data), formats=FORMATS) as image:
        format, upright = image.format or "", Image.Exif()
        upright[Base.Orientation] = orientation_of(image)
        xmp = Xmp(b"" if bare else image.info.get("xmp") or b"")
    earlier = xmp.keywords
    describe(xmp)
    if data.startswith(_JPEG):
        if len(bytes(xmp)) + len(_XMP_IN_JPEG) > _LARGEST_SEGMENT:
            describe(xmp := Xmp())
        dropped = set(earlier).difference(Xmp(bytes(xmp)).keywords)
        return {".jpg": _jpeg_with(data, bytes(xmp), upright.tobytes() * bare, dropped)}
    if data.startswith(_PNG):
        return {".png": _png_with(data, bytes(xmp), upright.tobytes()[6:] * bare)}
    if bare:
        pixels = load_image(data, every_pixel=True)
        pixels.info.clear()
        pixels.save(file := io.BytesIO(), "PNG", compress_level=3)
        return tagged(file.getvalue(), describe, bare=True)
    return {_ENDINGS.get(format, f".{format.lower()}"): data, ".xmp": bytes(xmp)}


def _jpeg_with(data: bytes, xmp: bytes, only_exif: bytes, dropped: set[str]) -> bytes:
    kept, end = [], 0
    for start, end in _segments(data):
        marker, content = data[start + 1], data[start + 4 : end]
        is_a_remark = _APP0 <= marker <= _COMMENT and not content.startswith(_NEEDED_IN_JPEG)
        if not (content.startswith(_XMP_IN_JPEG) or (only_exif and is_a_remark)):
            segment = data[start:end]
            kept.append(_without_iptc(segment, dropped) if marker == _APP13 else segment)
    ours = [only_exif] * bool(only_exif) + [_XMP_IN_JPEG + xmp]
    at = next(at for at, segment in enumerate(kept) if segment[1] not in (_APP0, _APP1))
    kept[at:at] = (struct.pack(">BBH", 0xFF, _APP1, len(each) + 2) + each for each in ours)
    return b"".join([_JPEG, *kept, b"" if only_exif else data[end:]])


def _without_iptc(segment: bytes, texts: set[str]) -> bytes:
    """Older programs keep the keywords and title a second time, in Photoshop's segment."""
    if (at := segment.find(_IPTC) + len(_IPTC)) < len(_IPTC):
        return segment
    size = int.from_bytes(segment[at : at + 4])
    fields, rest = segment[at + 4 : at + 4 + size], segment[at + 4 + size + size % 2 :]
    for text, coding, tag in product(texts, ("utf-8", "cp1252"), _IPTC_TITLE_AND_KEYWORD):
        value = text.encode(coding, errors="replace")
        fields = fields.replace(tag + len(value).to_bytes(2) + value, b"")
    content = segment[4:at] + len(fields).to_bytes(4) + fields + bytes(len(fields) % 2) + rest
    return segment[:2] + (len(content) + 2).to_bytes(2) + content if len(fields) < size else segment


def _segments(data: bytes) -> Iterator[tuple[int, int]]:
    """Where each of the first picture's segments lies. A scan's coded pixels go with it."""
    end = len(_JPEG)
    while found := _MARKER.search(data, end):
        start, marker = found.start(), found[0][1]
        if marker == _END:
            yield start, found.end()
            return
        end = found.end() + int.from_bytes(data[start + 2 : start + 4])
        if marker == _SCAN:
            end = following.start() if (following := _MARKER.search(data, end)) else len(data)
        yield start, end


def _png_with(data: bytes, xmp: bytes, only_exif: bytes) -> bytes:
    kept, start, kind = [], len(_PNG), b""
    while start < len(data) and kind != b"IEND":
        chunk = data[start : start + 12 + int.from_bytes(data[start : start + 4])]
        kind, start = chunk[4:8], start + len(chunk)
        if not chunk[8:].startswith(_XMP_IN_PNG) and (kind in _NEEDED_IN_PNG or not only_exif):
            kept.append(chunk)
    ours = [b"eXIf" + only_exif] * bool(only_exif) + [b"iTXt" + _XMP_IN_PNG + bytes(4) + xmp]
    kept[1:1] = ((len(it) - 4).to_bytes(4) + it + zlib.crc32(it).to_bytes(4) for it in ours)
    return b"".join([_PNG, *kept])
