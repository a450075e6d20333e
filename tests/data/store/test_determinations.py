import hashlib
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from shortlist.core import InputError
from shortlist.data.photos.finding import uploaded_photos
from shortlist.data.store.determinations import Determination, Determinations

LEAF, BARK = uploaded_photos("leaf.jpg", b"leaf") + uploaded_photos("bark.jpg", b"bark")


def sha(data):
    return hashlib.sha256(data).hexdigest()


def named(name):
    return Determination("K1", name, "Acer rubrum", "flora", "", "2026-01-01")


def contents(path):
    saved = Determinations(path).all()
    return [
        (entry.determination.name, [p.read() for p in entry.photos.values()]) for entry in saved
    ]


def test_a_photo_keeps_its_latest_name(tmp_path):
    path = tmp_path / "new" / "d.sqlite"
    assert contents(path) == []
    assert not path.parent.exists()
    Determinations(path).save(named("007"), [LEAF, BARK])
    Determinations(path).save(named("Ulmus minor"), [BARK])
    assert contents(path) == [("Ulmus minor", [b"bark"]), ("007", [b"leaf"])]
    Determinations(path).remove([sha(b"leaf")])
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


def test_undo_takes_back_the_last_step_only(tmp_path):
    store, digests = Determinations(tmp_path / "d"), [sha(b"leaf"), sha(b"bark")]
    store.save(named("Ulmus minor"), [LEAF])
    store.save(named("Ulmus glabra"), [BARK])
    before = store.all()
    for _ in range(2):
        store.save(named("Acer rubrum"), [LEAF, BARK])
    (pooled,) = store.all()
    for _ in range(2):
        store.undo(pooled.id, digests)
    assert [(d.id, d.determination) for d in store.all()] == [
        (d.id, d.determination) for d in before
    ]
    store.undo(before[0].id, digests)
    assert store.names_by_photo() == {sha(b"leaf"): "Ulmus minor", sha(b"bark"): ""}


@pytest.mark.parametrize("seed", range(5))
def test_any_run_of_steps_agrees_with_a_stack_for_each_photo(tmp_path, seed):
    rng, store = random.Random(seed), Determinations(tmp_path / "d")
    photos = {sha(bytes([n])): uploaded_photos("x.jpg", bytes([n]))[0] for n in range(4)}
    stacks = {digest: [] for digest in photos}
    for step in range(40):
        chosen = rng.sample(sorted(photos), rng.randint(1, 3))
        if (dice := rng.random()) < 0.5 or not store.all():
            store.save(named(f"name {step}"), [photos[digest] for digest in chosen])
            for digest in chosen:
                stacks[digest].append(f"name {step}")
        elif dice < 0.9:
            undone = rng.choice(store.all())
            store.undo(undone.id, chosen)
            for digest in chosen:
                if stacks[digest][-1:] == [undone.determination.name]:
                    stacks[digest].pop()
        else:
            store.remove(chosen)
            stacks |= {digest: [] for digest in chosen}
        now = {digest: name for digest, name in store.names_by_photo().items() if name}
        assert now == {digest: stack[-1] for digest, stack in stacks.items() if stack}


def test_a_file_from_before_undo_takes_new_steps_and_gives_the_old_name_back(tmp_path):
    shutil.copy(Path(__file__).with_name("workspace_format_1") / "determinations.sqlite", tmp_path)
    store = Determinations(tmp_path / "determinations.sqlite")
    before, names = contents(store.path), store.names_by_photo()
    store.save(named("Rosa canina"), list(store.all()[0].photos.values()))
    store.undo(store.all()[0].id, list(names))
    assert (contents(store.path), store.names_by_photo()) == (before, names)


def test_an_emptied_file_is_not_taken_for_a_new_one(tmp_path):
    (tmp_path / "d").touch()
    with pytest.raises(InputError, match="is damaged: it is empty"):
        Determinations(tmp_path / "d").all()
