import csv

import pytest

from shortlist.core import Hierarchical, InputError, evaluate
from shortlist.data import read_scores, read_taxonomy
from shortlist.data.botany.taxonomy_files import taxonomy_in
from shortlist.data.source import Source
from shortlist.workflows.studies.taxonomies import load_taxonomy, placed

CLASSES = ["Quercus alba", "Quercus robur L.", "Fagus crenata", "Acer rubrum"]
ROWS = [
    ("Fagaceae", "Quercus", "Quercus alba"),
    ("Fagaceae", "Quercus", "Quercus robur"),
    ("Fagaceae", "Fagus", "Fagus crenata"),
    ("Sapindaceae", "Acer", "Acer rubrum"),
]
EDGES = [pair for row in ROWS for pair in (row[:2], row[1:])]


def read(*rows):
    return taxonomy_in(Source("t.csv", "\n".join(map(",".join, rows)).encode()))


def groups(taxonomy):
    tree = taxonomy.tree
    return {tree.names[node]: sorted(tree.columns([node])) for node in tree.groups[:-1]}


@pytest.mark.parametrize(
    "rows",
    [
        [("family", "genus", "species"), *ROWS],
        [("Scientific name", "Genus", "Family"), *(row[::-1] for row in ROWS)],
        [("family", "genus", "species"), *((f, g, s.split()[1]) for f, g, s in ROWS)],
        [("Familie", "Gattung", "Art"), *ROWS],
        [
            ("family", "genus", "species", "author", "id"),
            *((*row, "L.", str(n)) for n, row in enumerate(ROWS)),
        ],
        [("family", "genus", "species"), ("", *ROWS[0][1:]), ("FAGACEAE", *ROWS[1][1:]), *ROWS[2:]],
        [
            ("family", "family_id", "genus", "genusKey", "species"),
            *((f, str(len(f)), g, str(len(g)), s) for f, g, s in ROWS),
        ],
        [
            ("genus", "family", "species"),
            *((g, f, s.lower().replace(" ", "_")) for f, g, s in ROWS),
        ],
        [
            ("id", "parent_id", "name"),
            *((f"#{len(c)}{c[-2:]}", f"#{len(p)}{p[-2:]}", c) for p, c in dict.fromkeys(EDGES)),
            ("#8ae", "", "Fagaceae"),
        ],
        ROWS,
        EDGES,
        [edge[::-1] for edge in EDGES],
        [("parent", "child"), *EDGES],
        [("name", "parent"), ("Fagaceae", ""), *(edge[::-1] for edge in EDGES)],
    ],
)
def test_one_taxonomy_written_in_many_ways(rows):
    found = groups(read(*rows).over(CLASSES))
    assert {name.title(): lineage for name, lineage in found.items()} == {
        "Quercus": [0, 1],
        "Fagaceae": [0, 1, 2],
    }


def test_custom_groups_and_classes_that_the_file_lacks():
    rows = [("group", "label"), ("Pets", "cat"), ("Pets", "dog"), ("Cars", "van"), ("Cars", "bus")]
    taxonomy = read(*rows).over(["dog", "ship", "cat", "van"])
    assert (groups(taxonomy), taxonomy.unplaced) == ({"Pets": [0, 2]}, ("ship",))
    assert taxonomy.tree.parents[1] == taxonomy.tree.root


def test_a_column_that_cuts_across_the_ranks_is_named_and_left_out():
    taxonomy = read(
        ("family", "genus", "species", "leaf"), *((*row, "ab"[n % 2]) for n, row in enumerate(ROWS))
    )
    assert taxonomy.ranks == ("family", "genus")
    assert "leaf" in taxonomy.notices[0]


def test_one_name_under_two_parents():
    mulberries = [("Moraceae", "Morus", f"Morus {name}") for name in ("alba", "nigra")]
    gannets = [("Sulidae", "Morus", f"Morus {name}") for name in ("bassanus", "capensis")]
    taxonomy = read(("family", "genus", "species"), *mulberries, *gannets)
    assert taxonomy.fewest_nodes([0, 1]) == taxonomy.fewest_nodes([2, 3]) == [("Morus", 2)]
    diamond = read(
        ("parent", "child"), ("pet", "cat"), ("pet", "dog"), ("hunter", "cat"), ("hunter", "owl")
    )
    assert groups(diamond) == {"pet": [0, 1]}
    assert "cat" in diamond.notices[0]


def test_merged_cells_are_pointed_out_and_cannot_be_rolled_up():
    taxonomy = read(("genus", "species"), ("Acer", "Acer rubrum"), ("", "Acer negundo"))
    assert "merged cells" in taxonomy.notices[0]
    with pytest.raises(InputError, match="No two classes share a genus"):
        taxonomy.roll_up("genus")


def test_a_class_may_be_a_whole_genus():
    taxonomy = read(("family", "genus", "species"), *ROWS).over(["Quercus", "Quercus alba", "Acer"])
    assert groups(taxonomy) == {"Quercus": [0, 1]}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("parent", "child"), ("r", "a"), ("a", "b"), ("b", "c"), ("c", "a")], "a → b → c → a"),
        ([("a", "b"), ("b", "a")], "each other’s ancestors"),
        ([("parent", "child"), ("a", "a")], "a → a"),
        ([("species",), ("Acer rubrum",)], "None of the columns"),
    ],
)
def test_what_is_no_taxonomy_is_refused(rows, message):
    with pytest.raises(InputError, match=message):
        read(*rows)


def test_the_leaves(real_data):
    scores = read_scores(real_data / "leaves_scores.npz")
    taxonomy = read_taxonomy(real_data / "taxonomies/leaves.csv", scores.classes)
    oaks = [at for at, name in enumerate(scores.classes) if name.startswith("Quercus")]
    beech = scores.classes.index("Fagus grandifolia")
    assert taxonomy.describe([*oaks, beech]) == "Quercus (19 species) or Fagus grandifolia"
    errors = [
        evaluate(
            Hierarchical(r, 20, taxonomy=taxonomy).fit().predict(scores), scores
        ).expected_error
        for r in (1, 2, 3, 20)
    ]
    assert errors == sorted(set(errors), reverse=True)


def test_inat21(real_data):
    path = real_data / "taxonomies/inat21_table.csv"
    taxonomy, rows = read_taxonomy(path), list(csv.reader(path.read_text().splitlines()))[1:]
    assert len(taxonomy.classes) == 10_000
    assert len(taxonomy.roll_up("genus").names) == len({tuple(row[:6]) for row in rows})


def test_wordnet_by_id_and_by_order(real_data):
    wordnet = load_taxonomy(Source.at(real_data / "taxonomies/imagenet1k_wordnet_edges.csv"))
    lines = (real_data / "taxonomies/imagenet1k_synset_words.txt").read_text().splitlines()
    for classes in (lines, [str(column) for column in range(1000)]):
        taxonomy = placed(wordnet, classes)
        assert (taxonomy.unplaced, len(taxonomy.tree)) == ((), 1372)
        assert taxonomy.describe([2, 3, 4]) == "shark (3 classes)"


def test_wordnet_ids_get_words_and_place_imagenets_classes_by_id_or_by_order():
    from timm.data import ImageNetInfo

    ids, entity, shark = sorted(ImageNetInfo().label_names()), "n00001740", "n01482330"
    edges = [f"{shark if 2 <= at <= 4 else entity},{synset}" for at, synset in enumerate(ids)]
    text = "\n".join(["parent,child", f"{entity},{shark}", *edges])
    wordnet = load_taxonomy(Source("edges.csv", text.encode()))
    for classes in ([f"{synset} some words" for synset in ids], list(map(str, range(1000)))):
        taxonomy = placed(wordnet, classes)
        assert (taxonomy.unplaced, taxonomy.describe([2, 3, 4])) == ((), "shark (3 classes)")
