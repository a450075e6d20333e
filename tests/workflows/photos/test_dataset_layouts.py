"""Photos and their labels, as public datasets and labelling tools lay them out."""

import json

import pytest
from media import zipped

from shortlist.core import InputError
from shortlist.data.photos.finding import uploaded_photos
from shortlist.workflows.photos.labelling import label_photos

LIME, ROSE = "Tilia cordata", "Acer negundo"
SITES = {"Brook/1.jpg": "", "Hill/2.jpg": ""}
LINEAGE = "Plantae_Tracheophyta_Magnoliopsida_Order_Family"


def labelled(files):
    return label_photos(uploaded_photos("p.zip", zipped(files)), None)[1]


@pytest.mark.parametrize(
    "files",
    [
        {
            f"val/00017_{LINEAGE}_Tilia_cordata/1.jpg": "",
            f"val/00018_{LINEAGE}_Acer_negundo/2.jpg": "",
        },
        {
            "train/17/1.jpg": "",
            "train/18/2.jpg": "",
            "names.json": json.dumps({18: ROSE, 17: LIME}),
        },
        {
            "images/000/01/a.jpg": "",
            "images/000/02/b.jpg": "",
            "train_metadata.json": json.dumps(
                {
                    "images": [
                        {"image_id": n, "file_name": f"000/0{at}/{n}.jpg"}
                        for at, n in enumerate("ab", 1)
                    ],
                    "annotations": [
                        {"image_id": "b", "category_id": 5},
                        {"image_id": "a", "category_id": 9},
                    ],
                    "categories": [
                        {"category_id": 9, "scientificName": LIME},
                        {"category_id": 5, "scientificName": ROSE},
                    ],
                }
            ),
        },
        {
            "test/1.jpg": "",
            "test/metadata.jsonl": json.dumps({"file_name": "1.jpg", "label": LIME}),
            "train/1.jpg": "",
            "train/metadata.csv": f"file_name,label\n1.jpg,{ROSE}",
        },
        SITES
        | {"_classes.csv": f"filename, {ROSE}, {LIME}, Unlabeled\n1.jpg, 0, 1, 0\n2.jpg, 1, 0, 0"},
        SITES | {"l.csv": f"file;Art;Ort\n1.jpg;{LIME};Mühle\n2.jpg;{ROSE};Höhe".encode("cp1252")},
        {f"{LIME}/1.jpg": "", f"{LIME}/1.json": "{", f"train/{ROSE}/2.jpg": "", "README.txt": '"'},
    ],
)
def test_layouts(files):
    assert labelled(files).labels == [LIME, ROSE]


def test_an_observation_is_a_specimen():
    table = f"image_name;obs_id;species\n1.jpg;70;{LIME}\n2.jpg;70;{LIME}"
    assert labelled(SITES | {"metadata.csv": table}).specimens == ["70", "70"]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("sheet.xlsx", "not a workbook", "beside the photos"),
        ("labels.json", "{", "beside the photos"),
        ("l.csv", f"file,species\nlost.jpg,{LIME}", "No column names the photos"),
    ],
)
def test_sites_never_become_species_because_a_table_failed(name, data, message):
    with pytest.raises(InputError, match=message):
        labelled(SITES | {name: data})


def test_a_table_that_is_passed_over_is_named():
    assert "weather.csv" in labelled(SITES | {"weather.csv": "day,rain\n1,3"}).notices[0]


@pytest.mark.parametrize("rows", [f"2.jpg,Hill, top,{ROSE}", f"2.jpg,x,{ROSE}\n2.jpg,x,{LIME}"])
def test_one_bad_row_costs_one_label(rows):
    found = labelled(
        SITES | {"l.csv": f"file,site,species\n1.jpg,x,{LIME}\n9.jpg,x,{LIME}\n{rows}"}
    )
    assert found.labels == [LIME, ""]
    assert "2.jpg" in found.notices[-1]


def test_names_in_a_zip_from_the_finder():
    name = "Cha\u0302taignier/1.jpg".encode()
    stand_in = "x" * len(name)
    data = zipped({stand_in: b""}).replace(stand_in.encode(), name)
    assert uploaded_photos("p.zip", data)[0].name == "Châtaignier/1.jpg"


def test_a_deflate64_zip_is_named():
    data = bytearray(zipped(SITES))
    data[data.index(b"PK\x01\x02") + 10] = 9  # The first entry's method of compression.
    with pytest.raises(InputError, match=r"Deflate64.*give the folder"):
        uploaded_photos("p.zip", bytes(data))
