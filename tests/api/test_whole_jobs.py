"""Each function gives what its command gives."""

import json
import socket

import numpy as np
import pytest
from media import flora, plant, write_files

import shortlist
from shortlist.cli.main import main
from shortlist.core import LAC, InputError, Scores
from shortlist.data import read_scores, write_scores


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path / "labelled", flora())
    write_files(
        tmp_path / "new", {f"K{n // 2}_{n}.jpg": plant("Acer rubrum", 50 + n) for n in range(4)}
    )

    def run(line):
        assert main([*line.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def test_train_and_score(command, tiny_model, tmp_path, workspace):
    model = shortlist.train(tmp_path / "labelled", "mine", backbone=tiny_model)
    figures = command(f"train labelled --out theirs --backbone {tiny_model}")
    assert (len(model.scores), model.top_1_error) == (figures["n"], figures["top_1_error"])
    assert {item.name for item in workspace.items("model").values()} == {"mine", "theirs"}
    (tmp_path / "new" / "notes.txt").write_text("no photo")
    command("score new --model mine --model theirs --out s.npz")
    with pytest.warns(UserWarning, match="notes.txt"):
        scores = shortlist.score_photos("new", [model.folder, "theirs"])
    assert scores.digest == read_scores("s.npz").digest


def test_identify(command, flora_model, tmp_path):
    found = shortlist.identify("new", flora_model, rule=LAC(0.2), specimens="name", cost=0.1)
    flags = "--rule lac --mean-error 0.2 --specimens name --cost 0.1 --out a.csv"
    specimens = command(f"identify new --model {flora_model} {flags}")["specimens"]
    assert [(s["id"], s["verdict"], s["set"]) for s in specimens] == list(
        zip(found.ids, found.verdicts, found.sets.to_frame()["set"], strict=True)
    )
    found.save("b.csv")
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes()
    with pytest.raises(InputError, match=r"ends in \.csv or \.xlsx"):
        found.save("b.pdf")
    with pytest.raises(InputError, match="photo, folder, name, all"):
        shortlist.identify("new", flora_model, specimens="folders")


def test_audit(command, tiny_model, tmp_path):
    report = shortlist.audit("labelled", backbone=tiny_model)
    as_printed = json.loads(json.dumps(report.to_dict()))
    assert as_printed == command(f"audit labelled --backbone {tiny_model}")

    probs = np.random.default_rng(0).dirichlet([0.2] * 3, 200)
    write_scores(scores := Scores(probs, labels=probs.argmax(axis=1)), "s.npz")
    report = shortlist.audit(scores, votes=probs, against="s.npz", order=["2", "0", "1"])
    printed = command("audit s.npz --human-votes s.npz --against s.npz --order 2 0 1")
    assert json.loads(json.dumps(report.to_dict())) == printed
    assert report.to_frame()["rank"].tolist() == list(range(1, 201))
    report.save("report.html")
    assert "What to do" in (tmp_path / "report.html").read_text("utf-8")


def test_a_port_that_is_taken_is_refused_before_anything_is_stored(workspace):
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(InputError, match="port"):
        shortlist.open_dashboard([[1, 0]], port=taken.getsockname()[1])
    assert workspace.items("dataset") == {}
