"""Checklists and taxonomies as databases export them, and as people mistype them."""

import json

import pytest

from shortlist.core import InputError
from shortlist.data.botany.checklist_files import read_checklist
from shortlist.data.botany.taxonomy_files import taxonomy_in
from shortlist.data.source import Source

SPECIES = ["Salix alba", "Salix caprea", "Populus nigra", "Rosa canina"]
FAMILIES = ["Salicaceae", "Salicaceae", "Salicaceae", "Rosaceae"]
TAXA = [
    (1, "", "Salicaceae", "family", 30),
    (2, 1, "Salix", "genus", 20),
    (3, 1, "Populus", "genus", 20),
    (4, "", "Rosaceae", "family", 30),
    (5, 4, "Roseae", "tribe", 25),
    (6, 5, "Rosa", "genus", 20),
    *((7 + at, genus, SPECIES[at], "species", 10) for at, genus in enumerate((2, 2, 3, 6))),
    (11, 7, "Salix alba var. vitellina", "variety", 5),
]
PAIRS = list(zip(FAMILIES, SPECIES, strict=True))


def source(*lines, name="t.csv"):
    return Source(name, "\n".join(lines).encode())


@pytest.mark.parametrize(
    "file",
    [
        source(
            "taxon_id,parent_taxon_id,name,rank_level",
            *(f"{k},{p and float(p)},{n},{v}" for k, p, n, _, v in TAXA),
        ),
        source(
            "taxonID\tparentNameUsageID\tscientificName\ttaxonRank",
            *(f"{k}\t{p}\t{n} L.\t{rank.upper()}" for k, p, n, rank, _ in TAXA),
        ),
        source(
            "user_login,scientific_name,taxon_family_name", *(f"u{f},{s},{f}" for f, s in PAIRS)
        ),
        source("plant_name_id|family|taxon_name", *(f"1|{f}|{s}" for f, s in PAIRS)),
        source("family,species", "Salicaceae.,Salix alba", *map(",".join, PAIRS[1:])),
        source(
            json.dumps({"categories": [{"name": s, "family": f} for f, s in PAIRS]}), name="t.json"
        ),
    ],
)
def test_families_come_out_of_every_export(file):
    step = taxonomy_in(file).placing(SPECIES).roll_up("family")
    assert [step.names[at] for at in step.targets] == FAMILIES


def test_ranks_can_still_be_asked_for_by_level():
    taxonomy = taxonomy_in(
        source("id,parent,name,rank", *(f"{k},{p},{n},{r}" for k, p, n, r, _ in TAXA))
    )
    assert taxonomy.roll_up("level 1").names == taxonomy.roll_up("family").names


@pytest.mark.parametrize("header", ["recordedBy", "user_login", "Collector", "site"])
def test_people_and_places_are_no_ranks(header):
    taxonomy = taxonomy_in(
        source(f"{header},species", *(f"x{at // 2},{s}" for at, s in enumerate(SPECIES)))
    )
    assert taxonomy.ranks == ("genus",)
    assert "first word" in taxonomy.notices[-1]


def test_places_may_group_what_is_no_species():
    assert taxonomy_in(source("country,name", "Peru,Lima", "Peru,Cusco", "Mali,Gao")).ranks == (
        "country",
    )


def test_one_word_species_may_be_the_class_names():
    taxonomy = taxonomy_in(
        source("genus,species", "Salix,alba", "Salix,caprea", "Rosa,canina", "Rosa,alba")
    )
    placed = taxonomy.placing(["canina", "caprea", "alba"])
    assert (placed.lineages[:2], placed.unplaced) == ((("Rosa",), ("Salix",)), ("alba",))


@pytest.mark.parametrize(
    ("rows", "notice"),
    [
        (
            ["Malpighiales,Salicaceae,Salix alba", "Malpigiales,Salicaceae,Populus nigra"],
            "two groups",
        ),
        (["Malpighiales,Salicaceae,Salix alba", ",Violaceae,Viola odorata"], "merged cells"),
    ],
)
def test_slips_in_a_taxonomy_get_a_notice(rows, notice):
    assert notice in taxonomy_in(source("order,family,species", *rows)).notices[0]


def test_a_newick_tree_is_named():
    with pytest.raises(InputError, match=r"Newick.*parent and child"):
        taxonomy_in(source("((a,b),c);", name="t.nwk"))


@pytest.mark.parametrize(
    "text",
    [
        ", ".join(SPECIES),
        "Salix alba; Salix caprea,\nPopulus nigra, Rosa canina",
        "Salix alba, 1753, Salix caprea, Populus nigra, Rosa canina,",
    ],
)
def test_names_pasted_between_commas(text):
    assert read_checklist(source(text, name="Pasted.txt")).names == SPECIES


@pytest.mark.parametrize("at", [1, 70])
@pytest.mark.parametrize("bad", ["Top, field,Rosa gallica", '"Top field,Rosa gallica'])
def test_one_bad_row_is_skipped_and_named(bad, at):
    rows = [f"site {n},{SPECIES[n % 4]}" for n in range(80)]
    checklist = read_checklist(source("site,species", *rows[:at], bad, *rows[at:]))
    assert checklist.names == SPECIES
    assert "Top" in checklist.notices[0]
