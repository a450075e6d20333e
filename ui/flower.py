"""The sample flower, as pages show it."""

from functools import cache

from shortlist.data.examples.thesis import sample_flower
from shortlist.data.photos.images import load_image, thumbnail

FLOWER_CREDIT = "Photo by danielbuechele, CC BY 2.0."


@cache
def flower_jpeg(side: int) -> bytes:
    return thumbnail(load_image(sample_flower().read()), side)
