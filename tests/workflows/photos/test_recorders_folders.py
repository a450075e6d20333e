"""Folders of photos as cameras, phones, NASes and photo managers leave them."""

import io

import pytest
from field_day import xmp
from media import picture, write_files
from PIL import Image, ImageOps

from shortlist.core import InputError
from shortlist.data.photos.finding import find_photos
from shortlist.data.photos.images import load_image
from shortlist.workflows.photos.folder_labels import from_folders
from shortlist.workflows.photos.labelling import label_photos
from shortlist.workflows.photos.specimen_names import specimen_names


def test_only_photos_are_photos(tmp_path):
    quiet = (
        "@eaDir/a.jpg/SYNOPHOTO_THUMB_M.jpg #recycle/b.jpg .@__thumb/a.jpg x.lrdata/p.jpg a.MOV "
        "a.AAE a.xmp a.NEF.xmp a.jpg.supplemental-metadata.json metadata.json walk.gpx gone.xmp"
    )
    files = dict.fromkeys([*quiet.split(), "a.jpg", "a.NEF", "lone.dng", "film.mp4"], picture())
    found = {photo.name: photo for photo in find_photos(write_files(tmp_path, files))}
    assert found.pop("a.jpg").read() == picture()
    for name, why in {"a.NEF": "beside it", "lone.dng": "Export", "film.mp4": "video"}.items():
        with pytest.raises(InputError, match=why):
            found.pop(name).read()
    assert found == {}


@pytest.mark.parametrize("format", ["JPEG", "PNG", "TIFF", "WEBP", "HEIF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_as_pillow_turns_it(format, orientation):
    (exif := Image.Exif())[274] = orientation
    data = picture(format=format, exif=exif.tobytes())
    upright = ImageOps.exif_transpose(Image.open(io.BytesIO(data))).convert("RGB")
    assert load_image(data).tobytes() == upright.tobytes()


def test_a_tag_of_the_wrong_type_does_not_keep_it_on_its_side():
    orientation, resolution_as_text = "0112000300000001 00060000", "011a000200000003 37320000"
    tags = bytes.fromhex(f"4d4d002a00000008 0002 {orientation} {resolution_as_text} 00000000")
    assert load_image(picture(exif=b"Exif\0\0" + tags)).size == (48, 64)


@pytest.mark.parametrize(
    "stem", ["WhatsApp Image 2026-05-14 at 15.41.14", "IMG_0001", "signal-2026-05-14-154114"]
)
def test_a_number_after_a_machines_name_is_another_plant(stem):
    assert len({*specimen_names([f"{stem}{it}.jpg" for it in ("", " (1)", "(2)")], "name")}) == 3


@pytest.mark.parametrize(
    ("outer", "inner", "classes", "n_specimens"),
    [
        ("color grayscale", "Apple Pear", "Apple Pear", 2),
        ("224x224 original", "0 1", "0 1", 2),
        ("north south", "oak elm", "elm oak", 0),
        ("oak elm", "leaf bark", "elm oak", 4),
        ("oak elm", "tree1 tree2", "elm oak", 4),
    ],
)
def test_folders_that_repeat_the_classes_are_not_the_classes(outer, inner, classes, n_specimens):
    found = from_folders([f"raw/{a}/{b}/1.jpg" for a in outer.split() for b in inner.split()])
    assert sorted(set(found.labels)) == classes.split()
    assert len(set(found.specimens) - {""}) == n_specimens


@pytest.mark.parametrize(
    ("folders", "names"),
    [(".", ("Poa annua", "Zea mays")), ("Fen Wood", ("Poa annua", "Zea mays")), (".", "ab")],
)
def test_keywords_serve_as_labels(tmp_path, folders, names):
    files = {
        f"{folder}/{at}.jpg": picture(xmp=xmp(keywords=["May", name]))
        for folder in folders.split()
        for at, name in enumerate(names)
    }
    _, found = label_photos(find_photos(write_files(tmp_path, files)), None)
    assert found.labels == [*names] * len(folders.split())
