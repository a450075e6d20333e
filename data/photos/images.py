"""The one image loader: what a person sees on a card is what the model saw."""

import contextlib
import io

import numpy as np
import pillow_heif
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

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


def load_image(data: bytes, *, every_pixel: bool = False) -> Image.Image:
    """An upright sRGB image, with any transparency laid on white."""
    try:
        with Image.open(io.BytesIO(data), formats=FORMATS) as opened:
            _check_size(*opened.size)
            if not every_pixel:
                opened.draft(None, (_LEAST_SIDE, _LEAST_SIDE))
            return _to_srgb(ImageOps.exif_transpose(opened))
    except InputError:
        raise
    except UnidentifiedImageError as error:
        raise InputError("It is not a picture that can be read. Save it as JPEG or PNG.") from error
    except Image.DecompressionBombError as error:
        raise InputError(f"It has over {limits.PIXELS:,} pixels. Save a smaller copy.") from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise InputError("It is damaged or cut short. Copy it again from the original.") from error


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
