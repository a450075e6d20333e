import pytest

from shortlist.core import InputError
from shortlist.data.photos.finding import uploaded_photos
from shortlist.data.source import Source
from shortlist.workflows.photos.folder_labels import from_folders
from shortlist.workflows.photos.labelling import label_photos, one_spelling
from shortlist.workflows.photos.table_labels import from_table

TWO = ["Acer rubrum", "Ulmus minor"]


@pytest.mark.parametrize(
    ("paths", "labels"),
    [
        (["My photos/2026/Acer_rubrum/a.jpg", "My photos/2026/Ulmus minor/b.jpg"], TWO),
        (["train/Acer rubrum/a.jpg", "Test/Ulmus minor/b.jpg"], TWO),
        (["Sapindaceae/Acer/Acer rubrum/a.jpg", "Ulmaceae/Ulmus/Ulmus minor/b.jpg"], TWO),
        (["zip/oak/1/a.jpg", "zip/elm/2/b.jpg", "zip/stray.jpg"], ["oak", "elm", ""]),
        (["Acer rubrum/1/a.jpg", "Acer rubrum/2/b.jpg"], TWO[:1] * 2),
        (["a.jpg"], [""]),
        (["Flora iberica/Acer rubrum/Acer rubrum 2/a.jpg", "Flora iberica/Ulmus minor/b.jpg"], TWO),
        (["Acer/rubrum/a.jpg", "Ulmus/minor/b.jpg"], TWO),
        (["site A/01 Acer rubrum/a.jpg", "site B/02_Ulmus_minor/b.jpg"], TWO),
        (["Sapindaceae/Acer Rubrum/a.jpg", "Ulmaceae/ULMUS MINOR/b.jpg"], TWO),
        (["Maples/Acer rubrum/leaves/a.jpg", "Ulmus minor/Old photos/b.jpg"], TWO),
        (["Field photos/Oak/leaves/a.jpg", "Field photos/Elm/images/b.jpg"], ["Oak", "Elm"]),
        (
            ["z/Acer rubrum/a.jpg", "z/Ulmus minor/b.jpg", "z/Acer negundo/c.jpg"],
            [*TWO, "Acer negundo"],
        ),
    ],
)
def test_species_folders_are_found(paths, labels):
    assert from_folders(paths).labels == labels


def test_a_folder_for_all_of_a_species_is_no_specimen():
    found = from_folders([f"{name}/images/{n}.jpg" for name in TWO for n in range(40)])
    assert not any(found.specimens)
    assert "too many photos" in found.notices[0]


@pytest.mark.parametrize(
    "text",
    [
        "file,species\nb.jpg,Ulmus minor\na.jpg,Acer rubrum",
        "id;Photo;Determination\n1;A.JPG;Acer rubrum\n2;trip\\b.jpg;Ulmus minor",
        "a.jpg,Acer rubrum\nb.jpg,Ulmus minor",
        "genus,specificEpithet,Bild\nAcer,rubrum,a\nUlmus,minor,b",
    ],
)
def test_tables_of_labels(text):
    assert from_table(["trip/a.jpg", "trip/b.jpg"], Source("t.csv", text.encode())).labels == TWO


def test_a_table_gives_specimens_and_names_its_strays():
    text = b"file,species,catalogNumber\na.jpg,oak,K1\nb.jpg,NA,K1\nlost.jpg,elm,K2"
    found = from_table(["a.jpg", "b.jpg"], Source("t.csv", text))
    assert (found.labels, found.specimens) == (["oak", ""], ["K1", ""])
    assert found.rows_without_photo == ["lost.jpg"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("file,species\na.jpg,oak\na.jpg,elm", "both oak and elm"),
        ("file,species\nz.jpg,oak", "No column names the photos"),
        ("file,specimen\na.jpg,K1", "headed “species”"),
        ("file,x,y\na.jpg,1,2", "headed “species”"),
    ],
)
def test_bad_tables_name_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        from_table(["a.jpg"], Source("t.csv", text.encode()))


def test_a_table_among_the_photos_is_used_only_if_it_names_them():
    def labels(table):
        files = {"oak/a.jpg": b"", "elm/b.jpg": b"", "notes.csv": table}
        return label_photos([p for f in files.items() for p in uploaded_photos(*f)], None)[1].labels

    assert labels(b"file,species\na.jpg,ash\nb.jpg,yew") == ["ash", "yew"]
    assert labels(b"file,photographer\na.jpg,One\nb.jpg,Other") == ["oak", "elm"]
    assert labels(b"Taken in May") == ["oak", "elm"]


def test_homonyms_and_cultivars_stay_apart():
    names = ["Acer rubrum L.", "Acer rubrum Lam.", "Prunus serrulata", "Prunus serrulata Kanzan"]
    assert one_spelling(names) == names
