"""The one image loader: what a person sees on a card is what the model saw."""

import contextlib
import io

import numpy as np
import pillow_heif
from PIL import Image, ImageChops, ImageCms, ImageStat, UnidentifiedImageError
from PIL.ExifTags import Base

from shortlist.core import InputError
from shortlist.data import limits

pillow_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = limits.PIXELS  # Pillow's own is under the size of a herbarium scan.

# Named, so that Pillow never hands a file to an outside program, as it would a PostScript one.
FORMATS = ("JPEG", "PNG", "HEIF", "WEBP", "AVIF", "TIFF", "JPEG2000", "BMP", "GIF")
# Large JPEGs decode several times faster at a fraction of their size. This leaves more pixels
# than a classifier takes.
_LEAST_SIDE = 700
_THUMBNAIL_SIDE = 384
_TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_SAME_WITHIN = 7  # Of 255. Two leaves on white differ by 10 or more.


def load_image(data: bytes, *, every_pixel: bool = False) -> Image.Image:
    """An upright sRGB image, with any transparency laid on white."""
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as opened:
            _check_size(*opened.size)
            if not every_pixel:
                opened.draft(None, (_LEAST_SIDE, _LEAST_SIDE))
            opened.load()  # Some formats turn upright as they load.
            turn = _TURNS.get(orientation_of(opened))
            return _to_srgb(opened if turn is None else opened.transpose(turn))
    except InputError:
        raise
    except UnidentifiedImageError as error:
        raise InputError("It is not a picture that can be read. Save it as JPEG or PNG.") from error
    except Image.DecompressionBombError as error:
        raise InputError(f"It has over {limits.PIXELS:,} pixels. Save a smaller copy.") from error
    except Exception as error:  # Decoders raise anything, and no photo may stop its batch.
        raise InputError("It is damaged or cut short. Copy it again from the original.") from error


def orientation_of(image: Image.Image) -> int:
    """Pillow's `exif_transpose` writes every tag again, and fails if any one of them is odd."""
    with contextlib.suppress(Exception):
        if (orientation := image.getexif().get(Base.Orientation)) in _TURNS:
            return int(orientation)
    return 1


def _check_size(width: int, height: int) -> None:
    limits.check(width * height, limits.PIXELS, "pixels", "Save a smaller copy.")
    # A model enlarges the short side, and the long one with it.
    if max(width, height) > limits.LONG_TO_SHORT_SIDE * min(width, height):
        raise InputError(f"At {width:,} by {height:,} pixels it is too thin a strip. Crop it.")


def thumbnail(image: Image.Image, side: int = _THUMBNAIL_SIDE) -> bytes:
    """A small JPEG with none of the original's metadata, so no GPS position."""
    small = image.copy()
    small.thumbnail((side, side))
    small.info.clear()
    file = io.BytesIO()
    small.save(file, "JPEG", quality=82)
    return file.getvalue()


def look_the_same(original: bytes, small_copy: bytes) -> bool:
    """Whether `small_copy` is the thumbnail of that picture, at about the same quality."""
    one, other = (
        load_image(data).resize((32, 32), Image.Resampling.BOX)
        for data in (thumbnail(load_image(original)), small_copy)
    )
    return max(ImageStat.Stat(ImageChops.difference(one, other)).rms) <= _SAME_WITHIN


def _to_srgb(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):
        return _deep_grey_to_8_bits(image).convert("RGB")
    profile = image.info.get("icc_profile")
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA")).convert("RGB")
    if profile:
        # A broken profile is no reason to lose the photo.
        with contextlib.suppress(ImageCms.PyCMSError):
            srgb = ImageCms.createProfile("sRGB")
            return (
                ImageCms.profileToProfile(image, io.BytesIO(profile), srgb, outputMode="RGB")
                or image
            )
    return image.convert("RGB")


def _deep_grey_to_8_bits(image: Image.Image) -> Image.Image:
    """Pillow would clip these to white. Scanners often fill only 10 or 12 of the 16 bits."""
    pixels = np.nan_to_num(np.asarray(image, dtype=np.float32))
    brightest = float(pixels.max())
    whites = (1, 255, 1023, 4095, 65535) if image.mode == "F" else (255, 1023, 4095, 65535)
    white = next((level for level in whites if brightest <= level), brightest)
    return Image.fromarray((pixels.clip(0) * (255 / white)).round().astype(np.uint8))
