import csv
import json

import numpy as np
import pytest
from problems import look_alikes

from shortlist.cli.main import main

USUAL, SITE = [6, 6, 6, 1, 1], [1, 1, 1, 3, 14]
NAMES = ["ash", "elm", "oak", "willow", "=sallow"]
LAC = "--rule lac --mean-error 0.1"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {"known": (2000, USUAL), "same": (300, USUAL), "site": (300, SITE), "few": (9, SITE)}
    for seed, (name, (n, shares)) in enumerate(files.items()):
        scores = look_alikes(seed, n, shares, USUAL)
        groups = np.arange(n)
        np.savez(name, probs=scores.to_dense(), labels=scores.labels, classes=NAMES, groups=groups)
    return tmp_path


@pytest.fixture
def run(capsys):
    def both(line):
        assert main(line.split()) == 0
        text = capsys.readouterr().out
        assert main([*line.split(), "--json"]) == 0
        return text, json.loads(capsys.readouterr().out, parse_constant=pytest.fail)

    return both


@pytest.mark.parametrize(
    "command",
    [
        f"sets {{}} {LAC}",
        f"sets {{}} {LAC} --scaling temperature --pool",
        "sets {} --rule prevalence --mean-error 0.1",
        "sets {} --rule top-k --k 1",
        "reject {} --cost 0.2",
        "reject {} --selective-error 0.02 --scaling temperature",
    ],
)
def test_a_calibration_is_checked_against_the_batch(run, command):
    text, figures = run(command.format("site.npz") + " --calibration known.npz")
    assert figures["shifted"]
    assert figures["shift_p_value"] < 0.01
    assert "Over-represented: =sallow" in text
    text, figures = run(command.format("same.npz") + " --calibration known.npz")
    assert figures["shifted"] is False
    assert "Over-represented" not in text
    assert run(command.format("site.npz"))[1]["shifted"] is None


def test_a_saved_rule_is_checked_or_says_that_it_cannot_be(run, folder):
    run(f"sets known.npz {LAC} --save-rule rule.json")
    assert run("sets site.npz --load-rule rule.json")[1]["shifted"]
    document = json.loads((folder / "rule.json").read_text())
    del document["learnt"]["best_names"]
    (folder / "rule.json").write_text(json.dumps(document))
    text, figures = run("sets site.npz --load-rule rule.json")
    assert figures["shifted"] is None
    assert "cannot be checked" in text


@pytest.mark.parametrize("more", ["", "--scaling vector", "--pool --keep-top --breakdown"])
def test_adapting_mends_the_error(run, more):
    line = f"sets site.npz {LAC} --calibration known.npz {more}"
    assert run(line)[1]["error"] > 0.2
    text, figures = run(f"{line} --adapt")
    assert figures["error"] < 0.13
    assert (figures["adapted"], figures["shifted"], figures["basis"]) == (True, True, "held_out")
    assert max(figures["mix"], key=lambda each: each["share"])["name"] == "=sallow"
    assert "Guaranteed" not in text


def test_the_promise_on_answers_or_the_labels_that_it_needs(run):
    text, figures = run("reject same.npz --selective-error 0.02 --calibration known.npz")
    assert "at most 2% are wrong, with 90% confidence" in text
    assert (figures["promised_selective_error"], figures["confidence"]) == (0.02, 0.9)
    assert figures["selective_error_interval"][0] < 0.02 < figures["top_1_error_interval"][0]
    _, figures = run(
        "reject same.npz --selective-error 0.02 --confidence 0.95 --calibration few.npz"
    )
    assert (figures["rejection_rate"], figures["selective_error"]) == (1, None)
    assert "at least 149 labelled" in figures["notes"][0]


def test_counts_as_text_json_and_a_safe_table(run, folder):
    text, figures = run("count site.npz --calibration known.npz --out counts.csv")
    site, last = np.load("site.npz"), figures["classes"][-1]
    assert last["named"] == (site["probs"].argmax(axis=1) == 4).sum()
    assert last["count_interval"][0] <= (site["labels"] == 4).sum() <= last["count_interval"][1]
    assert text.startswith("The commonest is =sallow")
    rows = list(csv.DictReader((folder / "counts.csv").read_text("utf-8-sig").splitlines()))
    assert (len(rows), rows[0]["name"], float(rows[0]["count"])) == (5, "'=sallow", last["count"])


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"sets few.npz {LAC} --calibration known.npz --adapt", "at least 30"),
        (f"sets site.npz {LAC} --adapt", "--calibration"),
        (f"sets site.npz {LAC} --calibration known.npz --adapt --save-rule r.json", "--save-rule"),
        ("sets site.npz --load-rule r.json --adapt", "Leave out --adapt"),
        ("sets site.npz --rule top-k --k 1 --calibration known.npz --adapt", "Use lac"),
        ("reject site.npz --cost 0.2 --confidence 0.9", "selective error"),
        ("count site.npz", "--calibration"),
        ("count site.npz --calibration digits", "Expected 10 classes"),
    ],
)
def test_a_refusal_names_the_remedy(capsys, line, message):
    assert main(line.split()) == 2
    assert message in capsys.readouterr().err
