"""The store under failed renames, kills, other processes and damage."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from field_day import start_survey, uploads
from media import picture

from shortlist.core import InputError, Scores
from shortlist.data import read_scores, write_scores
from shortlist.data.store.atomic import atomic_folder
from shortlist.data.store.model_folders import is_own_model, read_model, read_training_photos
from shortlist.workflows.catalogue.damage import damage_in
from shortlist.workflows.catalogue.new_datasets import add_score_file
from shortlist.workflows.photos.classifiers import load_classifier

SCORES = Scores([[0.75, 0.25], [0.5, 0.5]], classes=["ash", "elm"])
OLD_MODEL = Path(__file__).with_name("model_format_1")


def python(program, *arguments):
    return subprocess.Popen([sys.executable, "-c", program, *map(str, arguments)])


def truncate(path):
    os.truncate(path, path.stat().st_size // 2)


@pytest.mark.parametrize("failing", [1, 2])
def test_a_failed_rename_leaves_the_old_folder_in_place(tmp_path, monkeypatch, failing):
    model, calls, rename = shutil.copytree(OLD_MODEL, tmp_path / "model"), [], Path.rename

    def flaky(source, target):
        calls.append(source)
        if len(calls) == failing:
            raise OSError(errno.EIO, "Input/output error")
        return rename(source, target)

    monkeypatch.setattr(Path, "rename", flaky)
    with (
        pytest.raises(InputError, match="Nothing was changed"),
        atomic_folder(model, replacing=True),
    ):
        pass
    assert list(tmp_path.iterdir()) == [model]
    assert read_model(model).classes == read_model(OLD_MODEL).classes


@pytest.mark.parametrize(("renames", "survivor"), [(1, "old"), (2, "new")])
def test_after_a_kill_in_a_swap_one_model_is_found(tmp_path, renames, survivor):
    model = shutil.copytree(OLD_MODEL, tmp_path / "model")
    program = f"""
import os, shutil, sys
from pathlib import Path
from shortlist.data.store.atomic import atomic_folder
rename, calls = Path.rename, []
def dying(source, target):
    calls.append(rename(source, target))
    if len(calls) == {renames}:
        os._exit(9)
Path.rename = dying
with atomic_folder(Path(sys.argv[1]), replacing=True) as draft:
    shutil.copytree(sys.argv[1], draft, dirs_exist_ok=True)
    (draft / "new").touch()
"""
    assert python(program, model).wait() == 9
    assert is_own_model(model)
    assert read_model(model).classes == read_model(OLD_MODEL).classes
    assert (model / "new").exists() == (survivor == "new")


def test_two_processes_lose_none_of_each_others_work(workspace, store, tmp_path):
    program = """
import sys, time
from pathlib import Path
from shortlist.core import Scores
import shortlist
from shortlist.data.store.reviews import Decision
from shortlist.data.store.workspace import Workspace
first, gate, workspace = int(sys.argv[1]), Path(sys.argv[2]), Workspace.default()
survey = shortlist.Survey.open(sys.argv[3])
(gate / f"ready {first}").touch()
while len(list(gate.glob("ready *"))) < 2:
    time.sleep(0.001)
for row in range(first, 100, 2):
    workspace.add_dataset(f"set {row // 10}", Scores([[1, 0]]), "", pictures={0: b"j"})
    workspace.review_of("data").decide(Decision(row, "drop"))
    survey.name(f"{row}.jpg", "Ash")
"""
    survey = start_survey(store, uploads({f"{row}.jpg": picture(row) for row in range(100)}))
    processes = [python(program, n, tmp_path, survey.id) for n in (0, 1)]
    assert [process.wait() for process in processes] == [0, 0]
    assert sorted(made.row for made in workspace.review_of("data").decisions()) == list(range(100))
    assert survey.reopened().progress == "100 of 100 done"
    assert list(workspace.dataset_names().values()) == [f"set {n}" for n in range(10)]


@pytest.mark.parametrize("file", ["scores.npz", "dataset.json"])
def test_adding_a_damaged_dataset_again_repairs_it_and_keeps_its_pictures(workspace, file):
    dataset = add_score_file(workspace, "trees.csv", SCORES).dataset_id
    workspace.add_pictures(dataset, {1: b"j"})
    truncate(workspace.folder("dataset", dataset) / file)
    assert "again to repair" in damage_in(workspace, "dataset", dataset)
    assert list(workspace.items("dataset")) == [dataset]
    assert add_score_file(workspace, "trees.csv", SCORES).dataset_id == dataset
    repaired = workspace.open_dataset(dataset)
    assert (repaired.name, repaired.digest, repaired.pictures.get(1)) == (
        "trees",
        SCORES.digest,
        b"j",
    )
    assert damage_in(workspace, "dataset", dataset) == ""


@pytest.mark.parametrize("kept", [0, 0.5, 0.95])
def test_truncated_pictures_are_reported_and_can_be_added_again(workspace, kept):
    pictures = {row: picture(row, size=(200, 200)) for row in range(2)}
    dataset = workspace.add_dataset("trees", SCORES, "", pictures=pictures)
    path = workspace.pictures_of(dataset).path
    os.truncate(path, int(path.stat().st_size * kept))
    assert "pictures.sqlite" in damage_in(workspace, "dataset", dataset)
    workspace.add_pictures(dataset, pictures)
    assert damage_in(workspace, "dataset", dataset) == ""
    assert workspace.pictures_of(dataset).get(1) == pictures[1]


@pytest.mark.parametrize(
    ("file", "read"),
    [
        ("heads.safetensors", read_model),
        ("features.safetensors", read_training_photos),
        ("backbone/model.safetensors", lambda folder: load_classifier(str(folder))),
    ],
)
def test_zeroed_numbers_in_a_model_are_noticed(flora_model, tmp_path, file, read):
    model = shutil.copytree(flora_model, tmp_path / "model")
    data = (model / file).read_bytes()
    (model / file).write_bytes(data[:-64] + bytes(64))
    with pytest.raises(InputError, match="damaged"):
        read(model)


def test_zeroed_heads_are_noticed_in_a_model_without_checksums(tmp_path):
    heads = shutil.copytree(OLD_MODEL, tmp_path / "model") / "heads.safetensors"
    data = heads.read_bytes()
    header = 8 + int.from_bytes(data[:8], "little")
    heads.write_bytes(data[:header].ljust(len(data), b"\0"))
    with pytest.raises(InputError, match="damaged"):
        read_model(heads.parent)


def test_no_two_items_of_a_kind_share_a_name(workspace):
    ids = [workspace.add_checklist("Valley", names) for names in (["Ash"], ["Elm"], ["Ash"])]
    assert [workspace.name_of("checklist", key) for key in ids] == [
        "Valley",
        "Valley (2)",
        "Valley",
    ]
    with pytest.raises(InputError, match="Another checklist is called “valley”"):
        workspace.rename("checklist", ids[1], "valley")


def test_out_of_fold_is_a_field_and_older_files_are_still_recognised(tmp_path):
    notice = (
        "Each photo was scored by a model trained without it (out of fold). A guarantee calibrated "
        "on these scores is approximate for the final model, which saw every photo."
    )
    np.savez(tmp_path / "old.npz", probs=[[1, 0]], notices=[notice])
    assert read_scores(tmp_path / "old.npz").out_of_fold
    for flag in (True, False):
        write_scores(Scores([[1, 0]], out_of_fold=flag), tmp_path / "s.npz")
        assert read_scores(tmp_path / "s.npz").take([0]).out_of_fold == flag


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_under_standard_output_is_not_called_a_fault(tmp_path):
    write_scores(SCORES, tmp_path / "s.npz")
    program = "import sys; from shortlist.cli.main import main; sys.exit(main(sys.argv[1:]))"
    with Path("/dev/full").open("w") as full:
        words = [
            sys.executable,
            "-c",
            program,
            "sets",
            tmp_path / "s.npz",
            "--rule",
            "top-k",
            "--k=1",
        ]
        ended = subprocess.run(words, stdout=full, stderr=subprocess.PIPE, text=True)
    assert ended.returncode == 2
    assert ended.stderr.endswith("Check that the disk has room.\n")
