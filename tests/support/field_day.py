"""A day's photos from three sites, with the dates and positions that a camera writes."""

import io
import random

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from shortlist.workflows.surveys.naming import Step, take

SITES = {"Fen": (52.31, 0.29), "Old wood": (-33.9, 18.42), "Río": (4.6, -74.08)}


def with_exif(jpeg, taken="2026:05:14 09:30:00", position=None, format="JPEG", **gps):
    exif = Image.Exif()
    if taken:
        exif.get_ifd(IFD.Exif)[Base.DateTimeOriginal] = taken
    tags = exif.get_ifd(IFD.GPSInfo)
    for axis, degrees, sides in zip(
        ("Latitude", "Longitude"), position or (), ("NS", "EW"), strict=False
    ):
        minutes, seconds = divmod(round(abs(degrees) * 3600, 2), 60)
        tags[GPS[f"GPS{axis}"]] = (*divmod(minutes, 60), seconds)
        tags[GPS[f"GPS{axis}Ref"]] = sides[degrees < 0]
    tags.update({GPS[name]: value for name, value in gps.items()})
    file = io.BytesIO()
    Image.open(io.BytesIO(jpeg)).save(file, format, exif=exif.tobytes(), quality=95)
    return file.getvalue()


def field_day(leaf_photos, seed, most_known=30, per_species=15):
    """The photos to train on, sixty others of which fifteen are of missing species, and the key."""
    chance = random.Random(seed)
    species = chance.sample(sorted(leaf_photos), len(leaf_photos))
    n_missing = min(5, len(species) // 4)
    missing, known = species[:n_missing], species[n_missing:][:most_known]
    training = {
        f"{name}/{at}.jpg": jpeg
        for name in known
        for at, jpeg in enumerate(leaf_photos[name][:per_species])
    }
    unseen = {name: chance.sample(leaf_photos[name][per_species:], 15) for name in species}
    present = known[:15]
    names = [present[at % len(present)] for at in range(45)]
    names += [missing[at % n_missing] for at in range(15)]
    chance.shuffle(names)
    photos, key = {}, {}
    for at, name in enumerate(names):
        site = list(SITES)[at % 3]
        file = f"{site}/IMG_{at:04}.jpg"
        photos[file], key[file] = with_exif(unseen[name].pop(), position=SITES[site]), name
    return training, photos, key


def give(survey, photos, name="", mark="", aside=()):
    """Take one step, as a press on the page does. Gives the step, and the survey after it."""
    step = Step(photos, name, mark, aside).on(survey)
    take(survey, step, "A. Botanist")
    return step, survey.reopened()
