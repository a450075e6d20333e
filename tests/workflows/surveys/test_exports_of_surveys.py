"""What leaves a survey: Darwin Core, the archive, the tables and the report."""

import base64
import io
import re

import pytest
from dwca.read import DwCAReader
from field_day import a_visit, give
from media import FLORA
from PIL import Image

from shortlist.core.names.taxon_names import TaxonName
from shortlist.data.botany.checklist_files import read_checklist
from shortlist.data.metadata.whereabouts import Whereabouts
from shortlist.data.records.statements import Determination, Note, Site
from shortlist.data.records.survey_tables import SurveyPhoto
from shortlist.data.source import Source
from shortlist.workflows.identify.name_search import NameSearch
from shortlist.workflows.records.common_names import CommonNames
from shortlist.workflows.records.darwin_core import darwin_core
from shortlist.workflows.records.record import Record
from shortlist.workflows.records.tables import counts_by_site
from shortlist.workflows.records.withholding import WITHHELD
from shortlist.workflows.surveys.exports import export, release_of
from shortlist.workflows.surveys.report import headline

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
        ("Sugar beet", "Sugar beet", "", "", "", "", True),
        ("Red maple", "Red maple", "", "", "", "", True),
        ("Papaver rhoeas", "Papaver rhoeas", "Papaver", "rhoeas", "species", "", True),
        ("Stellaria media ?", "Stellaria media", "Stellaria", "media", "species", "?", False),
        ("Quercus alba/bicolor", "Quercus", "Quercus", "", "genus", "alba/bicolor", False),
        ("Poa annua or Zea mays", "Poa annua or Zea mays", "", "", "", "?", False),
        ("Poa annua agg.", "Poa annua agg.", "Poa", "annua", "species aggregate", "", True),
        ("Acer sect. Rubra", "Acer sect. Rubra", "Acer", "", "section", "", False),
        ("Apis (Apis) cerana", "Apis (Apis) cerana", "Apis", "cerana", "species", "", True),
        ("cf. Red oak", "Red oak", "", "", "", "cf. Red oak", False),
    ],
)  # fmt: skip
def test_names_come_out_right(text, name, genus, epithet, rank, qualifier, firm):
    given = TaxonName.of(text, ("Acer rubrum",))
    photo = SurveyPhoto("digest", 1, "a.jpg", "", 0, Whereabouts())
    determination = Determination(given, "Acer rubrum", "m", "A", "2026-05-14")
    (record,) = darwin_core([Record("id", "K1", (photo,), (determination,), None)])
    terms = ("scientificName", "genus", "specificEpithet", "taxonRank", "identificationQualifier")
    assert [record[term] for term in terms] == [name, genus, epithet, rank, qualifier]
    assert given.is_firm == firm


def exported(survey, format):
    export(survey.reopened(), file := io.BytesIO(), format, "")
    return file.getvalue()


def test_an_independent_reader_gets_the_confirmed_records_back(survey, tmp_path):
    fen, wood, comment = survey.records[:3], survey.records[6], '=1, "wet"\nground; é\t<b>'
    survey = give(survey, fen, "Zea mays")
    survey = give(survey, [wood], "Acer cf. rubrum")
    survey = give(survey, survey.records[-1:], mark="unusable")
    a_visit(survey).describe_site(survey, "Fen", Site("Wicken Fen", Whereabouts("2026-05-15")))
    a_visit(survey).note(survey, fen[0].digests[0], Note(12, comment, Whereabouts("", -1.5, 2.5)))
    (tmp_path / "archive.zip").write_bytes(exported(survey, "archive"))
    with DwCAReader(str(tmp_path / "archive.zip")) as archive:
        assert archive.descriptor.core.type == f"{TERMS}Occurrence"
        assert archive.metadata.find("dataset/title").text == "May: records from photos"
        rows = [{key.removeprefix(TERMS): cell for key, cell in r.data.items()} for r in archive]
    assert len({row["occurrenceID"] for row in rows}) == len(rows) == 4
    assert rows[0] == rows[0] | {
        "basisOfRecord": "HumanObservation", "eventDate": "2026-05-15", "locality": "Wicken Fen",
        "decimalLatitude": "-1.5", "decimalLongitude": "2.5", "geodeticDatum": "WGS84",
        "recordedBy": "A. Botanist", "individualCount": "12", "genus": "Zea",
        "occurrenceRemarks": comment.replace("\n", " ").replace("\t", " "),
    }  # fmt: skip
    assert rows[1]["decimalLatitude"] == "52.31"
    assert rows[3] == rows[3] | {
        "eventDate": "2026-05-14", "decimalLatitude": "-33.9", "locality": "Old wood",
        "identificationQualifier": "cf. rubrum", "identificationVerificationStatus": "unverified",
    }  # fmt: skip
    survey = give(survey, fen, "Poa annua")
    everything = darwin_core(release_of(survey, unconfirmed=True).records)
    assert len(everything) == 17
    assert [r["occurrenceID"] for r in everything[:3]] == [r["occurrenceID"] for r in rows[:3]]


def test_the_table_counts_individuals(survey):
    survey = give(survey, [survey.records[at] for at in (0, 1, 6)], "Zea mays")
    a_visit(survey).note(survey, survey.photos[0].digest, Note(count=10))
    table = counts_by_site(release_of(survey.reopened()).records)
    assert table == [{"Name": "Zea mays", "Fen": 11, "Old wood": 1}]


def test_a_subspecies_is_not_one_more_species(survey):
    names = ["Zea mays", "Zea mays L.", "Zea mays subsp. mexicana", "Poa annua ?", "Poa sp.", "Oak"]
    for record, name in zip(survey.records, names, strict=False):
        survey = give(survey, [record], name)
    assert headline(release_of(survey).records) == "6 confirmed records of 2 species, from 1 site."


def test_a_row_does_not_depend_on_which_others_are_exported(survey):
    survey = give(survey, survey.records[:1], "Fagus")
    records = release_of(survey, unconfirmed=True).records
    assert [darwin_core([record])[0] for record in records] == darwin_core(records)
    assert darwin_core(records)[0]["genus"] == "Fagus"


@pytest.mark.parametrize("name", ["Zea mays", "Zea cf. mays", "Zea mays subsp. mexicana"])
def test_a_rare_species_is_blurred_to_a_grid_and_counted_apart(survey, name):
    survey = give(survey, survey.records[:1], name)
    survey.store.log.set_rare(["Zea mays"])
    records = release_of(survey).records
    (record,) = darwin_core(records)
    assert (record["decimalLatitude"], record["decimalLongitude"]) == (52.35, 0.25)
    assert record["coordinateUncertaintyInMeters"] == 7900
    assert counts_by_site(records) == [{"Name": name, WITHHELD: 1}]


def test_the_report_is_one_file_with_lists_vouchers_and_the_method(survey):
    survey = give(survey, survey.records[:2], "<script>Zea</script>")
    survey = give(survey, survey.records[5:7], FIRST)
    report = exported(survey, "report").decode()
    assert re.findall("<h2>(.*)</h2>", report)[1:4] == ["Fen", "Old wood", "Method"]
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


@pytest.mark.parametrize("typed", ["Stellaria media ?", "Stellaria media?", "Stellaria cf. media"])
def test_the_name_box_keeps_a_doubt(typed):
    assert NameSearch(["Stellaria media", "Poa annua"]).find(typed).matches == [typed]
