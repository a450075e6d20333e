import json

import pytest
from field_day import gpx, with_exif, xmp
from media import picture, zipped
from PIL.TiffImagePlugin import IFDRational

from shortlist.core import InputError
from shortlist.data.metadata.reading import whereabouts_of
from shortlist.data.metadata.whereabouts import UNKNOWN, Whereabouts
from shortlist.data.photos.finding import Photo, uploaded_photos


class TestExif:
    def read(self, **tags):
        return whereabouts_of(Photo.of("a", with_exif(picture(), **tags)))

    @pytest.mark.parametrize("format", ["JPEG", "HEIF", "PNG", "WEBP"])
    @pytest.mark.parametrize("position", [(52.31, 0.29), (-33.9, -70.6), (0, 9.5)])
    def test_dates_and_positions_are_read(self, format, position):
        assert self.read(position=position, format=format) == Whereabouts(
            "2026-05-14", *position, "09:30:00"
        )

    @pytest.mark.parametrize(
        "tags",
        [
            {"position": (0, 0)},
            {"position": (95, 10)},
            {"position": (5, 10), "GPSStatus": "V"},
            {"position": (5, 10), "GPSMapDatum": "OSGB36"},
            {"position": (5, 10), "GPSLongitudeRef": ""},
            {"position": (5, 10), "GPSLatitude": (IFDRational(0, 0),) * 3},
            {"GPSLatitude": (5, 0, 0), "GPSLatitudeRef": "N"},
        ],
    )
    def test_a_position_that_makes_no_sense_is_left_out(self, tags):
        assert self.read(**tags) == Whereabouts("2026-05-14", time="09:30:00")

    def test_so_is_an_unset_clock_and_a_file_that_is_no_photo(self):
        assert self.read(taken="0000:00:00 00:00:00") == UNKNOWN
        assert whereabouts_of(Photo.of("a", b"text")) == UNKNOWN

    def test_half_a_position_is_refused(self):
        with pytest.raises(InputError, match="both"):
            Whereabouts("", 5.0)

    @pytest.mark.parametrize(
        "tags",
        [
            {"taken": "1970:01:01 00:03:11"},
            {"taken": "2000:01:09 15:00:00"},
            {"taken": "2016:01:01 00:41:00"},
            {"taken": "2099:12:31 12:00:00"},
            {"taken": "2016:03:02 12:00:00", "GPSDateStamp": "2026:05:14"},
        ],
    )
    def test_a_clock_that_was_never_set_gives_no_date(self, tags):
        assert self.read(**tags) == UNKNOWN

    def test_an_old_fix_or_new_years_day_is_no_reason_to_doubt_it(self):
        assert self.read(GPSDateStamp="2006:09:28").date == "2026-05-14"
        assert self.read(taken="2025:01:01 11:00:00").date == "2025-01-01"

    def test_decimal_degrees_and_the_stated_accuracy(self):
        degrees = (IFDRational(51, 4), IFDRational(0, 0), IFDRational(0, 0))
        tags = {"GPSLatitude": degrees, "GPSMapDatum": "WGS-84", "GPSHPositioningError": 38.8}
        taken = self.read(position=(5, 10), **tags)
        assert (taken.latitude, taken.longitude, taken.uncertainty) == (12.75, 10, 38.8)


def beside(files, name="a/IMG_1.jpg", data=None):
    (photo,) = uploaded_photos("x.zip", zipped({name: data or picture(), **files}))
    return whereabouts_of(photo)


@pytest.mark.parametrize("sidecar", ["a/IMG_1.xmp", "a/IMG_1.jpg.xmp", "a/img_1.XMP"])
def test_an_xmp_sidecar_corrects_the_camera(sidecar):
    said = xmp('exif:GPSLatitude="12,30.0S"', "<exif:GPSLongitude>7,15,0E</exif:GPSLongitude>")
    taken = beside({sidecar: said}, data=with_exif(picture(), position=(1, 1)))
    assert taken == Whereabouts("2026-05-14", -12.5, 7.25, "09:30:00")


def test_xmp_in_the_file_is_read_and_anothers_or_a_broken_one_is_not():
    said = xmp('exif:DateTimeOriginal="2024-06-01T08:00:00+02:00"')
    assert beside({}, data=picture(xmp=said)) == Whereabouts("2024-06-01", time="08:00:00+02:00")
    assert beside({"b/IMG_1.xmp": said, "a/IMG_1.xmp": said[:90], "a/x.gpx": b"<"}) == UNKNOWN


@pytest.mark.parametrize(
    ("photo", "sidecar"),
    [
        ("a.jpg", "a.jpg.json"),
        ("a.jpg", "a.jpg.supplemental-metadata.json"),
        ("a.jpg", "a.jpg.supplemental-me.json"),
        ("a(1).jpg", "a.jpg.supplemental-metadata(1).json"),
        ("a-edited.jpg", "a.jpg.json"),
    ],
)
def test_takeout_gives_the_place_and_the_local_day(photo, sidecar):
    place = {"latitude": -41.3, "longitude": 174.8}
    said = {"photoTakenTime": {"timestamp": "1717279200"}, "geoData": place}  # 1 June, 22:00 UTC.
    taken = beside({sidecar: json.dumps(said).encode()}, photo)
    assert taken == Whereabouts("2024-06-02", -41.3, 174.8)


def test_a_photo_between_two_points_of_a_track_lies_within_its_uncertainty():
    track = {"walk.gpx": gpx({"10:00": (50, 9), "10:10": (50.008, 9)})}
    found = beside(track, data=picture(xmp=xmp('exif:DateTimeOriginal="2026-05-14T10:04:30Z"')))
    assert 0 < found.uncertainty - 111_200 * abs(found.latitude - 50.0036) < 50


def test_a_track_places_a_photo_and_says_how_well():
    track = {"walk.gpx": gpx({"07:30": (50, 9), "08:30": (50.01, 9), "08:31": (50.02, 9)})}
    zoned = picture(xmp=xmp('exif:DateTimeOriginal="2026-05-14T09:30:00+02:00"'))
    known, unknown = (beside(track, data=data) for data in (zoned, with_exif(picture())))
    assert (known.latitude, known.uncertainty) == (50, 30)
    assert (unknown.latitude, unknown.uncertainty) == (50, 30 + 1112)
    assert beside(track, data=with_exif(picture(), "2026:05:15 09:30:00")).latitude is None
