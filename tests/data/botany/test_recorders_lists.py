"""Checklists, labels and votes as recorders' tools write them."""

import pytest
from media import parse_scores

from shortlist.core import InputError
from shortlist.core.names.matching import NameIndex
from shortlist.data import read_scores
from shortlist.data.botany.checklist_files import read_checklist
from shortlist.data.source import Source
from shortlist.workflows.fitting.checklists import match_checklist

CLASSES = [
    "Salix alba", "Salix caprea", "Salix cinerea", "Andrena fulva", "Andrena cineraria",
    "Aloe vera", "Rosa canina 'Abbotswood'", "Poa annua", "Zea mays", "Carex muelleri",
]  # fmt: skip


def allowed(text, name="list.csv"):
    listed = read_checklist(Source(name, text.encode()))
    names = match_checklist(CLASSES, [*listed.names, "Poa annua", "Zea mays"]).step.names
    return [name for name in names if name not in ("Poa annua", "Zea mays")], listed.notices


@pytest.mark.parametrize(
    ("entry", "classes"),
    [
        ("Andrena (Andrena) fulva (Müller, 1766)", ["Andrena fulva"]),
        ("Andrena (Melandrena)", []),
        ("Salix sect. Vetrix", []),
        ("Salix caprea/cinerea", ["Salix caprea", "Salix cinerea"]),
        ("Salix alba / Salix caprea", ["Salix alba", "Salix caprea"]),
        ("Salix alba or S. cinerea", ["Salix alba", "Salix cinerea"]),
        ("Salix cinerea auct. non L.", []),
        ("Salix cinerea sensu Sm., non L.", []),
        ("Salix cinerea s. lat.", ["Salix cinerea"]),
        ("SALIX ALBA", ["Salix alba"]),
        ("Salix Alba L.", ["Salix alba"]),
        ("Aloë vera", ["Aloe vera"]),
        ("Carex mülleri", ["Carex muelleri"]),
        ("Rosa canina ‘Abbotswood’", ["Rosa canina 'Abbotswood'"]),
    ],
)
def test_an_entry_allows_what_it_says_and_no_more(entry, classes):
    assert allowed(f'species\n"{entry}"\nUlmus minor\n')[0] == classes


@pytest.mark.parametrize("name", ["list.txt", "list.csv"])
@pytest.mark.parametrize(
    "text",
    [
        "Salix alba, S. caprea, Andrena fulva, A. van Royen, A. cineraria",
        "Salix alba, S. caprea L.\nAndrena fulva, A. cineraria\nUlmus minor",
        "Salix alba\nAndrena fulva\nSweet chestnut\nS. caprea\nA.cineraria",
        "species,note\nSalix alba,wet\nS. caprea,dry\nAndrena fulva,\nA. cineraria,",
    ],
)
def test_a_shortened_genus_is_the_last_one_named_with_that_letter(text, name):
    expected = ["Salix alba", "Salix caprea", "Andrena fulva", "Andrena cineraria"]
    assert allowed(text, name)[0] == expected


def test_a_subgenus_neither_hides_a_species_nor_makes_it_another():
    index = NameIndex(["Andrena (Andrena) fulva", "Poa annua", "Carex nigra"])
    assert index.columns("Andrena fulva") == index.columns("Andrena (Other) fulva") == [0]
    assert index.columns("Andrena (Andrena) helvola") == index.columns("Andrena") == []


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("species,occurrenceStatus\nSalix alba,no\nSalix alba,\nAloe vera,Absent", "absent"),
        ("species,individualCount\nSalix alba,2\nAloe vera,0", "absent"),
        ("species,status,acceptedNameUsage\nAloe vera,misapplied,Salix alba L.", "misapplied"),
        ("plot,slope,Salix alba,Aloe vera\nA,5,2a,\nB,0,+,0", "absent"),
        ("species,Plot 1,Plot 2a,Wood\nSalix alba,0,,+\nAloe vera,0,,0", "absent"),
    ],
)  # fmt: skip
def test_what_is_not_there_is_left_out_and_named(text, notice):
    assert allowed(text) == (["Salix alba"], [f"list.csv: Left out 1 as {notice}: Aloe vera."])


def test_a_synonym_stands_for_its_accepted_name():
    text = "scientificName,acceptedNameUsage,family\nSalix aurea,Salix alba L.,Salicaceae"
    assert allowed(text) == (["Salix alba"], [])


def test_a_cameras_folder_is_part_of_its_files_names(tmp_path):
    (scores := tmp_path / "s.csv").write_text("id,fox,owl\nn/a/1.JPG,1,0\nn/a/2.JPG,0,1\n")
    rows = "File,RelativePath,Species\n1.JPG,n\\{0},owl\n2.JPG,n\\{0},fox\n"
    (labels := tmp_path / "l.csv").write_text(rows.format("a") + "1.JPG,n\\b,fox\n")
    assert read_scores(scores, labels=labels).label_names == ["owl", "fox"]
    labels.write_text(rows.format("b"))
    with pytest.raises(InputError, match="not among the scores"):
        read_scores(scores, labels=labels)


@pytest.mark.parametrize(
    "text",
    [
        "A01,A02,A03\n0,0,1\n1,1,1",
        "id,rater 1,rater 2,rater 3,rater 4\nx,elm,Elm,oak,\ny,oak,oak,oak,oak",
        "task,worker,label\nx,a,0\nx,b,0\ny,a,1\nx,c,1",
    ],
)
def test_each_persons_answer_is_tallied(text):
    shares = parse_scores(text.encode(), "votes.csv").to_dense()
    assert shares.ravel() == pytest.approx([2 / 3, 1 / 3, 0, 1])


def test_counts_stay_counts():
    assert parse_scores(b"A1,A2\n3,1\n0,4", "v.csv").to_dense().tolist() == [[0.75, 0.25], [0, 1]]


@pytest.mark.parametrize("more", ["", ",top2,top2_prob"])
def test_a_detectors_label_is_not_the_truth(more):
    rows = ["file,label,confidence,x_min,top1,top1_prob" + more]
    rows += [f"{n}.jpg,animal,0.9,0.1,{n},0.6" + ",owl,0.2" * bool(more) for n in ("fox", "cat")]
    scores = parse_scores("\n".join(rows).encode(), "trap.csv")
    assert scores.labels is None
    assert [scores.classes[at] for at in scores.best] == ["fox", "cat"]


@pytest.mark.parametrize(
    ("header", "no", "yes"),
    [("probability", "0", "1"), ("p", "No", "Yes"), ("p_ill", "well", "ill")],
)
def test_a_binary_models_one_column_is_two_classes(header, no, yes):
    scores = parse_scores(f"id,label,{header}\na,{yes},0.75\nb,{no},0.5".encode(), "b.csv")
    assert (scores.classes, scores.to_dense()[0].tolist()) == ((no, yes), [0.25, 0.75])


def test_it_is_not_guessed_which_class_that_column_is_for():
    with pytest.raises(InputError, match="1 − p"):
        parse_scores(b"id,label,score\na,cat,0.75\nb,dog,0.5", "b.csv")
