import io

import openpyxl
import pytest

from shortlist.core import InputError
from shortlist.data.botany.checklist_files import read_checklist
from shortlist.data.source import Source
from shortlist.data.tables.spreadsheets import csv_bytes, excel_bytes

TWO = ["Acer rubrum", "Ulmus minor"]


@pytest.mark.parametrize(
    ("name", "text", "names"),
    [
        ("a.txt", "Acer rubrum\n\nUlmus  minor\nAcer rubrum\n", TWO),
        ("a.csv", "Species\nAcer rubrum\nUlmus minor", TWO),
        ("a.csv", "name;Scientific Name\nRed maple;Acer rubrum\nElm;Ulmus minor\n?;NA", TWO),
        ("a.csv", "Genus,species\nAcer,rubrum\nUlmus,minor", TWO),
        ("a.csv", "genus,species\nAcer,Acer rubrum\nUlmus,Ulmus minor", TWO),
        ("a.csv", "1,Acer rubrum\n2,Ulmus minor", TWO),
        ("a.csv", "Trees of the valley\nno,taxon\n1,Acer rubrum\n2,Ulmus minor", TWO),
        ("a.csv", "Nummer,Deutscher Name,Art\n1,Rot-Ahorn,Acer rubrum\n2,Ulme,Ulmus minor", TWO),
        ("a.csv", "English,Latin\nRed maple,Acer rubrum\nField elm,Ulmus minor", TWO),
        ("a.txt", "Acer rubrum L., 1753\nUlmus minor", ["Acer rubrum L., 1753", "Ulmus minor"]),
        ("a.csv", "Ulmus minor\nAcer rubrum L., 1753", ["Ulmus minor", "Acer rubrum L., 1753"]),
        ("a.txt", "Taraxacum\nAcer rubrum\nUlmus minor", ["Taraxacum", *TWO]),
        ("a.csv", "Species,Scientific\nRed maple,Acer rubrum\nField elm,Ulmus minor", TWO),
        (
            "a.csv",
            "genus,species,subspecies\nAcer,rubrum,\n,saccharum,nigrum\nUlmus,minor,",
            [TWO[0], "Acer saccharum nigrum", TWO[1]],
        ),
        ("a.txt", "ash\nelm", ["ash", "elm"]),
    ],
)
def test_a_checklist_as_people_write_it(name, text, names):
    assert read_checklist(Source(name, text.encode())).names == names


def test_a_table_without_names_says_what_to_do():
    with pytest.raises(InputError, match=r"a\.csv: No column holds species names"):
        read_checklist(Source("a.csv", b"x,y\n1,2\n3,4"))


def test_a_real_regional_checklist(real_data):
    path = real_data / "exports/plantnet_project_species_list.csv"
    wanted = dict.fromkeys(line.split(",")[0] for line in path.read_text().splitlines()[1:])
    assert read_checklist(Source.at(path)).names == list(wanted)


def test_exported_text_stays_text():
    rows = [{"name": "=1+1", "note": "bell\x07 é", "size": 2}]
    (sheet,) = openpyxl.load_workbook(io.BytesIO(excel_bytes({"A": rows}))).worksheets
    assert [(cell.value, cell.data_type) for cell in sheet[2]] == [
        ("=1+1", "s"),
        ("bell  é", "s"),
        (2, "n"),
    ]
    assert csv_bytes(rows).decode("utf-8-sig").splitlines()[1] == "'=1+1,bell\x07 é,2"
