"""What leaves a survey: Darwin Core, the archive, the tables and the report."""

import base64
import io
import re
import zipfile

import pytest
from dwca.read import DwCAReader
from field_day import give, with_exif
from media import FLORA, picture
from PIL import Image
from PIL.TiffImagePlugin import IFDRational

from shortlist.core import InputError
from shortlist.core.names.doubt import is_firm
from shortlist.data.botany.checklist_files import read_checklist
from shortlist.data.photos.exif import UNKNOWN, Whereabouts, whereabouts_of
from shortlist.data.photos.finding import Photo
from shortlist.data.source import Source
from shortlist.data.store.determinations import Determination, Determined
from shortlist.data.store.surveys import Note, Site
from shortlist.workflows.identify.common_names import CommonNames
from shortlist.workflows.identify.darwin_core import darwin_core
from shortlist.workflows.identify.name_search import NameSearch
from shortlist.workflows.identify.specimen_records import determination_rows
from shortlist.workflows.surveys.records import WITHHELD, Records
from shortlist.workflows.surveys.report import report_html

TERMS = "http://rs.tdwg.org/dwc/terms/"
FIRST = next(iter(FLORA))


@pytest.mark.parametrize(
    ("text", "name", "genus", "epithet", "rank", "qualifier", "firm"),
    [
        ("Zea mays", "Zea mays", "Zea", "mays", "species", "", True),
        ("Poa annua L.", "Poa annua L.", "Poa", "annua", "species", "", True),
        ("Prunus mume", "Prunus mume", "Prunus", "mume", "species", "", True),
        ("Acer negundo", "Acer negundo", "Acer", "negundo", "species", "", True),
        ("Mentha × piperita", "Mentha × piperita", "Mentha", "piperita", "species", "", True),
        ("× Fatshedera lizei", "× Fatshedera lizei", "Fatshedera", "lizei", "species", "", True),
        ("Quercus alba × robur", "Quercus alba × robur", "Quercus", "", "", "", True),
        ("Festuca rubra × Vulpia myuros", "Festuca rubra × Vulpia myuros", "", "", "", "", True),
        ("Zea cf. mays", "Zea mays", "Zea", "mays", "species", "cf. mays", False),
        ("cf Acer rubrum", "Acer rubrum", "Acer", "rubrum", "species", "cf. Acer rubrum", False),
        ("Acer aff. rubrum", "Acer rubrum", "Acer", "rubrum", "species", "aff. rubrum", False),
        ("Acer rubrum?", "Acer rubrum", "Acer", "rubrum", "species", "?", False),
        ("Carex affinis", "Carex affinis", "Carex", "affinis", "species", "", True),
        ("Carex sp.", "Carex", "Carex", "", "genus", "", False),
        ("Zea", "Zea", "Zea", "", "genus", "", False),
        ("Poaceae", "Poaceae", "", "", "family", "", False),
        ("Poaceae sp.", "Poaceae", "", "", "family", "", False),
        ("Compositae", "Compositae", "", "", "family", "", False),
        ("Fagales", "Fagales", "", "", "order", "", False),
        ("Virginia creeper", "Virginia creeper", "", "", "", "", True),
        ("cf. Red oak", "Red oak", "", "", "", "cf. Red oak", False),
    ],
)  # fmt: skip
def test_names_come_out_right(text, name, genus, epithet, rank, qualifier, firm):
    determination = Determination("K1", text, "Acer rubrum", "m", "A", "2026-05-14")
    saved = Determined("1", determination, {"digest": Photo.of("a.jpg", b"")})
    (record,) = darwin_core(determination_rows([saved]))
    terms = ("scientificName", "genus", "specificEpithet", "taxonRank", "identificationQualifier")
    assert [record[term] for term in terms] == [name, genus, epithet, rank, qualifier]
    assert is_firm(text, ("Acer rubrum",)) == firm


class TestExif:
    def read(self, **tags):
        return whereabouts_of(Photo.of("a", with_exif(picture(), **tags)))

    @pytest.mark.parametrize("format", ["JPEG", "HEIF", "PNG", "WEBP"])
    @pytest.mark.parametrize("position", [(52.31, 0.29), (-33.9, -70.6), (0, 9.5)])
    def test_dates_and_positions_are_read(self, format, position):
        assert self.read(position=position, format=format) == Whereabouts("2026-05-14", *position)

    @pytest.mark.parametrize(
        "tags",
        [
            {"position": (0, 0)},
            {"position": (95, 10)},
            {"position": (5, 10), "GPSStatus": "V"},
            {"position": (5, 10), "GPSLongitudeRef": ""},
            {"position": (5, 10), "GPSLatitude": (IFDRational(0, 0),) * 3},
            {"GPSLatitude": (5, 0, 0), "GPSLatitudeRef": "N"},
        ],
    )
    def test_a_position_that_makes_no_sense_is_left_out(self, tags):
        assert self.read(**tags) == Whereabouts("2026-05-14")

    def test_so_is_an_unset_clock_and_a_file_that_is_no_photo(self):
        assert self.read(taken="0000:00:00 00:00:00") == UNKNOWN
        assert whereabouts_of(Photo.of("a", b"text")) == UNKNOWN

    def test_half_a_position_is_refused(self):
        with pytest.raises(InputError, match="both"):
            Whereabouts("", 5.0)


def test_an_independent_reader_gets_the_confirmed_records_back(survey, tmp_path):
    fen, wood, comment = survey.photos[:3], survey.photos[6], '=1, "wet"\nground; é\t<b>'
    _, survey = give(survey, fen, "Zea mays")
    _, survey = give(survey, [wood], "Acer cf. rubrum")
    _, survey = give(survey, survey.photos[-1:], mark="unusable")
    survey.files.set_site("Fen", Site("Wicken Fen", Whereabouts("2026-05-15")))
    survey.files.set_note(fen[0].id, Note(12, comment, Whereabouts("", -1.5, 2.5)))
    (tmp_path / "archive.zip").write_bytes(Records(survey).archive())
    with DwCAReader(str(tmp_path / "archive.zip")) as archive:
        assert archive.descriptor.core.type == f"{TERMS}Occurrence"
        assert archive.metadata.find("dataset/title").text == "May"
        rows = [{key.removeprefix(TERMS): cell for key, cell in r.data.items()} for r in archive]
    assert len({row["occurrenceID"] for row in rows}) == len(rows) == 4
    assert rows[0] == rows[0] | {
        "basisOfRecord": "HumanObservation", "eventDate": "2026-05-15", "locality": "Wicken Fen",
        "decimalLatitude": "-1.5", "decimalLongitude": "2.5", "geodeticDatum": "WGS84",
        "recordedBy": "A. Botanist", "individualCount": "12", "genus": "Zea",
        "occurrenceRemarks": comment.replace("\n", " "),
    }  # fmt: skip
    assert rows[1]["decimalLatitude"] == "52.31"
    assert rows[3] == rows[3] | {
        "eventDate": "2026-05-14", "decimalLatitude": "-33.9", "locality": "Old wood",
        "identificationQualifier": "cf. rubrum", "identificationVerificationStatus": "unverified",
    }  # fmt: skip
    _, survey = give(survey, fen, "Poa annua")
    everything = darwin_core(Records(survey).rows(unconfirmed=True))
    assert len(everything) == 17
    assert [r["occurrenceID"] for r in everything[:3]] == [r["occurrenceID"] for r in rows[:3]]


def test_the_table_counts_individuals_apart_from_the_estimates(survey):
    estimates = Records(survey).estimates_table()
    _, survey = give(survey, [survey.photos[at] for at in (0, 1, 6)], "Zea mays")
    survey.files.set_note(survey.photos[0].id, Note(count=10))
    records = Records(survey)
    assert records.confirmed_table() == [{"Name": "Zea mays", "Fen": 11, "Old wood": 1, "Río": 0}]
    assert records.estimates_table() == estimates
    assert {row["Name"] for row in estimates} == set(FLORA)


@pytest.mark.parametrize("name", ["Zea mays", "Zea cf. mays", "Zea mays subsp. mexicana"])
def test_no_download_gives_away_the_place_of_a_rare_species(survey, name):
    entry = survey.photos[0]
    _, survey = give(survey, [entry], name)
    survey.files.set_note(entry.id, Note(comment="Under the bridge"))
    survey.workspace.change_survey(survey.id, blurred=["Zea mays"])
    records = Records(survey.reopened())
    (record,) = darwin_core(records.rows())
    assert (record["decimalLatitude"], record["decimalLongitude"]) == (52.35, 0.25)
    assert record["coordinateUncertaintyInMeters"] == 7900
    table = zipfile.ZipFile(io.BytesIO(records.archive())).read("occurrence.txt").decode()
    report = report_html(records).decode()
    for secret in ("52.31", "Under the bridge", entry.name):
        assert secret not in table + report + str(records.rows())
    assert "Fen" not in table + str(records.rows())
    assert records.confirmed_table() == [
        {"Name": name, "Fen": 0, "Old wood": 0, "Río": 0, WITHHELD: 1}
    ]


def test_the_report_is_one_file_with_lists_vouchers_and_the_method(survey):
    _, survey = give(survey, survey.photos[:2], "<script>Zea</script>")
    _, survey = give(survey, survey.photos[5:7], FIRST)
    report = report_html(Records(survey)).decode()
    assert re.findall("<h2>(.*)</h2>", report)[1:4] == ["Fen", "Old wood", "Río"]
    assert "<script>" not in report
    assert "The survey is not finished: 4 of 18 done" in report
    assert "confirmed or given by A. Botanist" in report
    sources = re.findall('(?:src|href)="(.*?)"', report)
    assert len(sources) == 3
    for source in sources:
        jpeg = base64.b64decode(source.removeprefix("data:image/jpeg;base64,"))
        assert not Image.open(io.BytesIO(jpeg)).getexif()


def test_a_checklist_gives_common_names_which_are_searched():
    text = (
        "Scientific name,Common name\nAcer rubrum L.,Red maple\nQuercus rubra,Red oak\nZea mays,\n"
    )
    checklist = read_checklist(Source("list.csv", text.encode()))
    assert checklist.common_names == {"Acer rubrum L.": "Red maple", "Quercus rubra": "Red oak"}
    names = ["Zea mays", "Acer rubrum", "Quercus rubra"]
    search = NameSearch(names, CommonNames(checklist.common_names))
    assert search.find("red").matches == names[1:]
    assert search.find("maple").matches == ["Acer rubrum"]
    assert (search.find("red oak").matches, search.find("red oak").new) == (["Quercus rubra"], "")
