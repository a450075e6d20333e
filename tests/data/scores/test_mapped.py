"""A matrix that stays on disk gives what it would in memory."""

import json

import numpy as np
import pytest
from problems import problem, smooth, votes

from shortlist.cli.main import main
from shortlist.core import RULES, InputError
from shortlist.core.numerics import blocks
from shortlist.data import read_scores
from shortlist.data.scores import mapped

RULE_FLAGS = [
    [
        "--rule",
        name,
        *(f"{kind.parameter(p).flag}={kind.parameter(p).start}" for p in kind.parameter_names()),
    ]
    for name, kind in RULES.items()
]
COMMANDS = [
    *(["sets", *flags] for flags in RULE_FLAGS),
    ["sets", "--rule", "average-k", "--mean-size", "45", "--breakdown"],
    ["sets", "--rule", "hybrid-size", "--mean-size", "20", "--k", "40"],
    ["sets", "--rule", "lac", "--mean-error", "0.1", "--scaling", "temperature"],
    ["gain", "--k", "3"],
    ["gain", "--k", "25"],
    ["reject", "--rate", "0.2", "--criterion", "entropy"],
]


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(blocks, "_BLOCK_ENTRIES", 3000)
    monkeypatch.setattr(mapped, "_WINDOW_BYTES", 5000)


@pytest.mark.parametrize(("kind", "key"), [(smooth, "probs"), (votes, "probs"), (smooth, "logits")])
def test_every_command_gives_the_same_result(kind, key, tmp_path, capsys):
    probs, scores = problem(kind, 0, 130, 60)
    values = np.log(probs + 1e-9) if key == "logits" else probs
    np.savez(tmp_path / "s.npz", labels=scores.labels, **{key: values.astype(np.float32)})
    for command, *flags in COMMANDS:
        results = []
        for megabytes in ("0", "100"):
            out = ["--out", str(tmp_path / "sets.csv")] * (command == "sets")
            assert (
                main(
                    [
                        command,
                        str(tmp_path / "s.npz"),
                        *flags,
                        *out,
                        "--map-above",
                        megabytes,
                        "--json",
                    ]
                )
                == 0
            )
            results.append(
                (json.loads(capsys.readouterr().out), out and (tmp_path / "sets.csv").read_text())
            )
        assert results[0] == results[1], flags


@pytest.mark.parametrize("dtype", ["<f2", ">f4", "<f8"])
def test_any_rows_of_an_npy(tmp_path, dtype):
    np.save(tmp_path / "s.npy", problem(smooth, 0, 200, 40)[0].astype(dtype))
    on_disk, in_memory = (read_scores(tmp_path / "s.npy", map_above=size) for size in (0, None))
    rows = np.random.default_rng(0).integers(200, size=300)
    assert on_disk.take(rows).to_dense().tolist() == in_memory.take(rows).to_dense().tolist()
    assert on_disk.take(rows).mass(35) == pytest.approx(in_memory.take(rows).mass(35))


def test_faults_are_found_in_any_chunk(tmp_path):
    probs = problem(smooth, 0, 200, 40)[0].copy()
    probs[170, 3] = np.nan
    np.save(tmp_path / "s.npy", probs)
    for logits in (False, True):
        with pytest.raises(InputError, match="Row 171"):
            read_scores(tmp_path / "s.npy", logits=logits, map_above=0)
    (tmp_path / "cut.npy").write_bytes((tmp_path / "s.npy").read_bytes()[:-100])
    with pytest.raises(InputError, match="cut short"):
        read_scores(tmp_path / "cut.npy", map_above=0)


def test_the_hashes_of_candidate_lists_are_those_of_their_matrix():
    from shortlist.core import Scores
    from shortlist.core.numerics import draws

    lists = Scores.from_lists([2, 0, 1, 1], [0, 2, 1, 1], [0.5, 0.2, 0.9, 0.9], classes=list("abc"))
    wanted = draws.uniform(
        draws.keys_from_values(lists.to_dense().__getitem__, len(lists), lists.classes), 0
    )
    assert lists.draws().tolist() == wanted.tolist()
