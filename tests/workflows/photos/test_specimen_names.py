import pytest

from shortlist.workflows.photos.specimen_names import specimen_names


def specimens(stems):
    return specimen_names([f"{stem}.jpg" for stem in stems], "name")


@pytest.mark.parametrize(
    "stems",
    [
        ["K-12", "K-13"],
        ["MB 1041", "MB 1042"],
        ["K_1", "K_2"],
        ["20260512_101501", "20260512_101733", "20260512_oak", "20260512_elm", "20260512"],
        [
            "2026-05-12 10.15.01",
            "2026-05-12 10.15.40",
            "2026-05-12_10-15-01",
            "2026-05-12_10-15-40",
        ],
        [
            "2026-05-12",
            "2026-05-13",
            "2026-05-12_1",
            "2026-05-12_2",
            "12.5.2026 oak",
            "12.5.2026 elm",
        ],
        ["MB 2026-12", "MB 2026-13"],
        ["IMG_0001", "IMG_0002", "IMG_20260512_101501", "IMG_20260512_101502"],
        ["PXL_20260512_101501123", "PXL_20260512_101501456", "IMG-20260512-WA0001"],
        ["image", "image (1)", "image (2)", "camera 1", "camera 2"],
        ["Acer rubrum", "Acer negundo"],
        ["K-12-3_leaf", "K-12-4_leaf"],
        ["plot 3-1041", "plot 3-1042"],
        ["north/K12_leaf", "south/K12_leaf"],
    ],
)
def test_different_plants_stay_apart(stems):
    assert len(set(specimens(stems))) == len(stems)


@pytest.mark.parametrize(
    ("name", "endings"),
    [
        ("K12", ["_leaf", "_bark", "_1", "_02", "_003", "_leaf_2", "_leaf2", "_a", " Blüte"]),
        ("K-12", ["", "_leaf", " (2)", "-1", " Acer rubrum leaf"]),
        ("MB 1041", ["", " flower", "_2"]),
        ("MB 2026-12", ["_leaf", "_Rinde"]),
        ("trip/oak", ["_leaf", " Bark", " (1)", "_leaf_2"]),
    ],
)
def test_views_of_one_plant_are_pooled(name, endings):
    assert set(specimens([name + ending for ending in endings])) == {name}
