import hashlib
import sqlite3
from contextlib import closing

import pytest

from shortlist.core import InputError
from shortlist.data.determinations import Determination, Determinations
from shortlist.data.photos import uploaded_photos

LEAF, BARK = uploaded_photos("leaf.jpg", b"leaf") + uploaded_photos("bark.jpg", b"bark")


def named(name):
    return Determination("K1", name, "Acer rubrum", "flora", "", "2026-01-01")


def contents(path):
    saved = Determinations(path).all()
    return [(own.determination.name, [p.read() for p in own.photos.values()]) for own in saved]


def test_a_photo_keeps_its_latest_name(tmp_path):
    path = tmp_path / "new" / "d.sqlite"
    assert contents(path) == []
    assert not path.parent.exists()
    Determinations(path).save(named("007"), [LEAF, BARK])
    Determinations(path).save(named("Ulmus minor"), [BARK])
    assert contents(path) == [("Ulmus minor", [b"bark"]), ("007", [b"leaf"])]
    Determinations(path).remove([hashlib.sha256(b"leaf").hexdigest()])
    assert contents(path) == [("Ulmus minor", [b"bark"])]


def test_a_newer_or_damaged_file_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "newer")) as database:
        database.execute("PRAGMA user_version = 2")
    (tmp_path / "damaged").write_bytes(b"no database" * 100)
    for name, message in (("newer", "Upgrade Shortlist"), ("damaged", "backup")):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(InputError, match=message):
            Determinations(tmp_path / name).save(named("Ulmus minor"), [LEAF])
        assert (tmp_path / name).read_bytes() == before
