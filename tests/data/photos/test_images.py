import io

import numpy as np
import pytest
from media import encoded, picture, write_files, zipped
from PIL import ExifTags, Image

from shortlist.core import InputError
from shortlist.data.photos.finding import find_photos, uploaded_photos
from shortlist.data.photos.images import load_image, thumbnail


def test_every_real_image_opens_with_some_contrast(real_data):
    files = list((real_data / "images").iterdir())
    assert len(files) >= 14
    for file in files:
        image = load_image(file.read_bytes())
        assert image.mode == "RGB"
        assert np.asarray(image).std() > 5, file.name


def test_real_rotated_photos_come_out_upright(real_data):
    upright, *others = (
        np.asarray(load_image((real_data / f"images/Landscape_{n}.jpg").read_bytes()), float)
        for n in (1, 3, 6)
    )
    for other in others:
        assert np.abs(other - upright).mean() < 5


def test_sixteen_bit_grey_keeps_its_tones():
    ramp = Image.fromarray(np.array([[0, 32896, 65535]], dtype=np.uint16))
    assert np.asarray(load_image(encoded(ramp)))[0, :, 0].tolist() == [0, 128, 255]


def test_transparency_is_laid_on_white():
    assert load_image(encoded(Image.new("RGBA", (1, 1)))).getpixel((0, 0)) == (255, 255, 255)


def test_a_thumbnail_is_upright_and_has_no_position():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitudeRef: "N"}
    small = Image.open(io.BytesIO(thumbnail(load_image(picture(exif=exif)))))
    assert small.size == (48, 64)
    assert not small.getexif()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a picture"),
        (b"%!PS-Adobe", "not a picture"),
        (picture(size=(400, 400))[:1500], "cut short"),
    ],
)
def test_a_bad_picture_says_why(data, message):
    with pytest.raises(InputError, match=message):
        load_image(data)


def test_folders_and_zips_list_the_same_photos_without_clutter(tmp_path):
    photos = {"a/deep/1.JPG": b"one", "b.png": b"two"}
    files = photos | dict.fromkeys(["__MACOSX/a/._1.JPG", "a/.DS_Store", "a/Thumbs.db"], b"")
    (tmp_path / "x.zip").write_bytes(zipped(files))
    for found in (
        find_photos(write_files(tmp_path / "folder", files)),
        find_photos(tmp_path / "x.zip"),
        uploaded_photos("X.ZIP", zipped(files)),
    ):
        assert {photo.name: photo.read() for photo in found} == photos


def test_linked_folders_are_followed_but_not_in_circles(tmp_path):
    write_files(tmp_path, {"elsewhere/1.jpg": b"", "set/2.jpg": b""})
    (tmp_path / "set/oak").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "set/again").symlink_to(tmp_path / "set")
    assert [photo.name for photo in find_photos(tmp_path / "set")] == ["2.jpg", "oak/1.jpg"]


def test_no_photos_is_an_error(tmp_path):
    with pytest.raises(InputError, match="no files"):
        find_photos(tmp_path)
    with pytest.raises(InputError, match="no folder"):
        find_photos(tmp_path / "absent")
    with pytest.raises(InputError, match="not a zip"):
        uploaded_photos("x.zip", b"text")
