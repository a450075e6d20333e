"""A day's photos from three sites, with the dates and positions that a camera writes."""

import io
import random
import zipfile

from PIL import Image
from PIL.ExifTags import GPS, IFD, Base

from shortlist.data.photos.finding import Photo
from shortlist.data.records.migration import open_records
from shortlist.data.records.survey_tables import Settings
from shortlist.workflows.records.likeness import Likeness
from shortlist.workflows.records.named_photos import determinations_in
from shortlist.workflows.records.stored_survey import StoredSurvey
from shortlist.workflows.surveys.intake import NewPhotos, add_files, new_survey_id
from shortlist.workflows.surveys.sheets import sheets_of
from shortlist.workflows.surveys.suggesting import bring_up_to_date
from shortlist.workflows.surveys.visit import Visit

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


def xmp(attributes="", content="", keywords=()):
    items = "".join(f"<rdf:li>{word}</rdf:li>" for word in keywords)
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/">'
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        '<rdf:Description rdf:about="" xmlns:exif="http://ns.adobe.com/exif/1.0/" '
        'xmlns:dc="http://purl.org/dc/elements/1.1/" xmlns:xmp="http://ns.adobe.com/xap/1.0/" '
        f"{attributes}>{content}<dc:subject><rdf:Bag>{items}</rdf:Bag></dc:subject>"
        "</rdf:Description></rdf:RDF></x:xmpmeta>"
    ).encode()


def gpx(positions):
    points = "".join(
        f'<trkpt lat="{north}" lon="{east}"><time>2026-05-14T{time}:00Z</time></trkpt>'
        for time, (north, east) in positions.items()
    )
    space = "http://www.topografix.com/GPX/1/1"
    return f'<gpx xmlns="{space}"><trk><trkseg>{points}</trkseg></trk></gpx>'.encode()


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


def wild_batch(real_data, seed=0):
    """Six photos of each of twenty species to train on, 150 others of all species, and the key."""
    chance, folders = random.Random(seed), sorted((real_data / "wild").iterdir())
    known = [path for folder in chance.sample(folders, 20) for path in sorted(folder.iterdir())[:6]]
    unseen = [path for folder in folders for path in sorted(folder.iterdir())[6:]]
    training = {f"{path.parent.name}/{path.name}": path.read_bytes() for path in known}
    photos, key = {}, {}
    for at, path in enumerate(chance.sample(unseen, 150)):
        site = list(SITES)[at % 3]
        file = f"{site}/IMG_{at:04}.jpg"
        photos[file], key[file] = (
            with_exif(path.read_bytes(), position=SITES[site]),
            path.parent.name,
        )
    return training, photos, key


def uploads(files):
    return NewPhotos([Photo.of(name, data) for name, data in files.items()])


def start_survey(store, photos, model="", name="May", recorder="A. Botanist"):
    survey_id = new_survey_id(name)
    add_files(store, survey_id, [photos], if_new=Settings(name, model, recorder=recorder))
    return updated(StoredSurvey(store, survey_id))


def updated(survey):
    bring_up_to_date(survey)
    return survey.reopened()


def a_visit(survey):
    return Visit(survey.log_end, "A. Botanist")


def give(survey, records, name="", mark="", refused=()):
    """Take one step, as a press on the page does. Gives the survey after it."""
    survey = survey.reopened()
    if name:
        a_visit(survey).name(survey, records, name, refused)
    else:
        a_visit(survey).mark(survey, [at for each in records for at in each.digests], mark)
    return survey.reopened()


def determinations(workspace):
    """The latest first."""
    return list(determinations_in(open_records(workspace)).values())[::-1]


def every_byte(data):
    """A file, with whatever is packed in it. Text in NumPy's arrays loses its padding."""
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return data + data.replace(b"\0", b"")
    archive = zipfile.ZipFile(io.BytesIO(data))
    return b"".join(name.encode() + every_byte(archive.read(name)) for name in archive.namelist())


def sheets_in(survey):
    return sheets_of(survey, Likeness(survey))
