"""A local Ray instance, on loopback, against the single-process result."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pytest
from media import FLORA, plant, write_files

from shortlist.core import APS, AverageK, InputError, Scores
from shortlist.core.numerics import blocks
from shortlist.data import limits, read_scores
from shortlist.data.photos.finding import find_photos
from shortlist.data.scores import shards
from shortlist.data.scores.score_files import ReadOptions, read_source
from shortlist.data.source import Source
from shortlist.workflows.photos.classifiers import load_classifier
from shortlist.workflows.photos.scoring import score_photos

MAIN = "import sys; from shortlist.cli.main import main; sys.exit(main())"


@pytest.mark.slow
def test_a_killed_run_resumes_and_equals_one_process(flora_model, tmp_path):
    files = {f"{name}/{seed}.jpg": plant(name, seed) for name in FLORA for seed in range(100)}
    photos = write_files(tmp_path / "photos", files | {"Acer rubrum/broken.jpg": b"no photo"})
    wanted = score_photos(find_photos(photos), load_classifier(flora_model)).scores
    out = tmp_path / "shards"
    command = [sys.executable, "-c", MAIN, "score", photos, "--model", flora_model, "--out", out]
    command += ["--engine", "ray", "--actors", "2", "--shard-size", "5", "--json"]
    # Ray's sockets need a short path.
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"RAY_TMPDIR": scratch}
        with psutil.Popen(command, env=environment) as first:
            while not any(out.glob("part-*.parquet")):
                assert first.poll() is None
                time.sleep(0.02)
            started = [first, *first.children(recursive=True)]
            for process in started:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        psutil.wait_procs(started, timeout=3)
        earlier = shards.column_in(out, "id")
        assert 0 < len(earlier) < 300
        for name in earlier:  # A photo that was opened again would be reported.
            (photos / name).write_bytes(b"spoilt")
        # Told that it has GPUs, Ray gives one to each actor. Where none works, they use the CPU.
        environment["RAY_OVERRIDE_RESOURCES"] = '{"GPU": 2}'
        second = subprocess.run(command, env=environment, capture_output=True, text=True)
        # Ray's API server, which contacts outside addresses, was never started.
        assert list(Path(scratch).glob("ray/session_*/logs/gcs_server.out"))
        assert not list(Path(scratch).glob("ray/session_*/logs/dashboard.log"))
    assert second.returncode == 0, second.stderr
    result = json.loads(second.stdout)
    assert result["device"] == "GPU" or "Ray has GPUs" in second.stdout + second.stderr
    assert (result["n"], result["n_scored"]) == (300, 300 - len(earlier))
    assert [file["name"] for file in result["unreadable"]] == ["Acer rubrum/broken.jpg"]
    scores = read_scores(out)
    assert (scores.ids, scores.draw_keys, scores.classes) == (
        wanted.ids,
        wanted.draw_keys,
        wanted.classes,
    )
    assert (scores.labels == wanted.labels).all()
    np.testing.assert_allclose(scores.members, wanted.members, atol=1e-4)


def test_a_folder_of_other_scores_or_files_is_refused(tmp_path):
    shards.start_or_resume(tmp_path / "out", "one model", ["a", "b"])
    with pytest.raises(InputError, match="another model"):
        shards.start_or_resume(tmp_path / "out", "another", ["a", "b"])
    with pytest.raises(InputError, match="other files"):
        shards.start_or_resume(tmp_path, "one model", ["a", "b"])
    with pytest.raises(InputError, match="no scores yet"):
        read_scores(tmp_path / "out")


@pytest.mark.parametrize("members", [1, 3])
def test_shards_too_large_for_memory_give_the_same_sets_in_chunks(tmp_path, monkeypatch, members):
    rng, out = np.random.default_rng(0), tmp_path / "out"
    logits = rng.normal(0, 2, (200, members, 50)).astype(np.float32)
    labels = rng.integers(50, size=200)
    shards.start_or_resume(out, "model", [f"class {n}" for n in range(50)])
    for rows in np.array_split(rng.permutation(200), 7):
        ids, named = [f"{row:03d}" for row in rows], [f"class {n}" for n in labels[rows]]
        columns = {"id": ids, "label": named, "group": [""] * len(ids), "digest": ids}
        shards.write_shard(out, columns, logits[rows])
    whole = Scores(
        logits=logits.swapaxes(0, 1), labels=labels, draw_keys=sorted(shards.column_in(out, "id"))
    )
    within = replace(limits.PERSONAL, array_entries=5000)
    with pytest.raises(InputError, match="command line"):
        read_source(Source.at(out), ReadOptions(within=within))
    monkeypatch.setattr(blocks, "_BLOCK_ENTRIES", 1000)
    chunked = read_source(Source.at(out), ReadOptions(within=within, map_above=0))
    assert any("mean" in notice for notice in chunked.notices) == (members > 1)
    for rule in (APS(0.1), AverageK(3)):
        found, wanted = (rule.fit(scores).predict(scores) for scores in (chunked, whole))
        np.testing.assert_array_equal(found.to_mask(), wanted.to_mask())


def test_shards_in_format_1_keep_opening():
    scores = read_scores(Path(__file__).with_name("shards_format_1"))
    assert (scores.ids, scores.labels.tolist()) == (("a.jpg", "b.jpg"), [1, -1])
    assert scores.logits.tolist() == [[0, 1], [2, 0]]
