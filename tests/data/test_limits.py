"""Past a limit, a small file that claims to be huge is refused without the memory being taken."""

import io
import struct
import tracemalloc
import zipfile
import zlib

import numpy as np
import openpyxl
import pandas as pd
import pytest
from media import encoded, npy, parse_scores, picture, zipped
from numpy.lib import format as npy_format
from PIL import Image

from shortlist.core import InputError
from shortlist.data import limits
from shortlist.data.photos.finding import uploaded_photos
from shortlist.data.photos.images import load_image
from shortlist.data.rule_files import read_rule
from shortlist.data.scores.score_files import ReadOptions, read_source
from shortlist.data.source import Source

SMALL = limits.ScoreLimits(
    array_bytes=10**5, array_entries=10**4, table_bytes=10**5, table_cells=10**4
)


@pytest.fixture(autouse=True)
def little_memory():
    import pyarrow.parquet  # noqa: F401  Its import is not the reader's memory.

    tracemalloc.start()
    yield
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30_000_000


def claiming(shape, descr="<f4"):
    file = io.BytesIO()
    npy_format.write_array_header_1_0(
        file, {"descr": descr, "fortran_order": False, "shape": shape}
    )
    return file.getvalue()


def test_an_array_is_judged_by_its_header():
    huge = claiming((10**6, 10**6))
    for name, data in [("x.npy", huge), ("x.npz", zipped({"probs.npy": huge}))]:
        with pytest.raises(InputError, match="1,000,000,000,000 entries, and the limit is"):
            parse_scores(data, name)
    with pytest.raises(InputError, match="bytes, and the limit"):
        parse_scores(zipped({"ids.npy": claiming((1000,), "<U100000000")}), "x.npz")


def test_files_are_judged_by_their_size_packed_and_unpacked():
    packed = io.BytesIO()
    np.savez_compressed(packed, probs=np.zeros((1000, 100)))
    for name, data, what in [
        ("x.npy", npy(np.zeros(10**5)), "bytes,"),
        ("x.csv", bytes(10**6), "bytes,"),
        ("x.json", bytes(10**6), "bytes,"),
        ("x.npz", packed.getvalue(), "bytes when unpacked"),
        ("x.xlsx", packed.getvalue(), "bytes when unpacked"),
    ]:
        with pytest.raises(InputError, match=what):
            parse_scores(data, name, within=SMALL)


def test_tables_are_judged_by_their_cells():
    book, sheet = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(sheet)
    for name, data in [
        ("x.csv", b"a,b\n" * 10_000),
        ("x.parquet", pd.DataFrame(np.zeros((10_000, 2)), columns=["a", "b"]).to_parquet()),
        ("x.xlsx", sheet.getvalue()),
    ]:
        with pytest.raises(InputError, match="cells, and the limit"):
            parse_scores(data, name, within=SMALL)


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("side", [17_000, 60_000])
def test_a_picture_is_judged_by_its_header(side):
    png = picture(format="PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + png[24:29]
    with pytest.raises(InputError, match="pixels"):
        load_image(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])


def test_a_strip_that_a_model_would_blow_up_is_refused():
    with pytest.raises(InputError, match="too thin"):
        load_image(encoded(Image.new("L", (50_000, 1))))


def test_a_zip_is_judged_by_its_directory():
    def zip_claiming(sizes):
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w") as archive:
            for number, size in enumerate(sizes):
                archive.writestr(f"{number}.jpg", b"x")
                archive.filelist[-1].file_size = size
        return file.getvalue()

    with pytest.raises(InputError, match=r"x\.zip: .* bytes when unpacked"):
        uploaded_photos("x.zip", zip_claiming([4 * 10**8] * 300))
    with pytest.raises(InputError, match="Save a smaller copy"):
        uploaded_photos("x.zip", zip_claiming([10**9]))[0].read()


def test_zip_members_cannot_leave_their_folder(tmp_path, monkeypatch):
    (tmp_path / "a/b").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "a/b")
    photos = uploaded_photos(
        "x.zip", zipped({"../../1.jpg": b"1", "/abs/2.jpg": b"2", "..\\3.jpg": b"3"})
    )
    assert {photo.name: photo.read() for photo in photos} == {
        "1.jpg": b"1",
        "abs/2.jpg": b"2",
        "3.jpg": b"3",
    }
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_table_past_the_limit_is_refused_before_it_is_held(tmp_path):
    with (tmp_path / "wide.csv").open("wb") as file:
        for _ in range(60):
            file.write((b"0," * 499 + b"1\n") * 1000)
    with pytest.raises(InputError, match="30,000,000 cells, and the limit is 10,000,000"):
        read_source(Source.at(tmp_path / "wide.csv"), ReadOptions(within=limits.CLASSROOM))


@pytest.mark.parametrize("header", ["id", "specimen"])
def test_one_long_name_is_refused_before_it_lengthens_all_the_others(header):
    rows = [f"{header},a,b", "x" * 10_000 + ",1,0", *(f"{n},1,0" for n in range(2000))]
    with pytest.raises(
        InputError, match=f"10,000 characters in one {header}, and the limit is 1,000"
    ):
        parse_scores("\n".join(rows).encode(), "x.csv")


def test_a_rule_file_is_judged_by_its_size_and_its_depth(tmp_path):
    with (tmp_path / "huge.json").open("wb") as file:
        file.truncate(10**9)
    with pytest.raises(InputError, match="the limit is 50,000,000"):
        read_rule(Source.at(tmp_path / "huge.json"))
    with pytest.raises(InputError, match="not a saved rule"):
        read_rule(Source("deep.json", b"[" * 200_000))
