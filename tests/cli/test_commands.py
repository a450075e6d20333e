import csv
import json
import socket
import subprocess
import sys

import numpy as np
import pytest
from media import picture, save_timm_model, write_files

from shortlist.cli.main import main
from shortlist.core import RULES
from shortlist.core.parameters import PARAMETERS
from shortlist.data import read_scores

TABLE = "id,label,ash,elm,oak\na,ash,0.875,0.125,0\nb,oak,0.5,0.25,0.25\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text(TABLE)
    np.savez("bare.npz", probs=[[0.75, 0.25, 0]])
    return tmp_path


@pytest.fixture
def figures(capsys):
    def run(line, *more):
        assert main([*line.split(), *map(str, more), "--json"]) == 0
        return json.loads(capsys.readouterr().out, parse_constant=pytest.fail)

    return run


def test_sets(figures, folder):
    result = figures("sets t.csv --rule top-k --k 2 --out sets.csv")
    wanted = {
        "rule": "top-k",
        "n": 2,
        "mean_size": 2,
        "error": 0.5,
        "expected_error": 0.125,
        "empty_rate": 0,
    }
    assert wanted.items() <= result.items()
    rows = csv.DictReader((folder / "sets.csv").read_text().splitlines())
    assert [(row["id"], row["set"], row["covered"]) for row in rows] == [
        ("a", "ash; elm", "true"),
        ("b", "ash; elm", "false"),
    ]


@pytest.mark.parametrize("name", RULES)
def test_every_rule_has_its_flags_and_a_readable_summary(figures, capsys, name):
    flags = [f"{PARAMETERS[p].flag}={PARAMETERS[p].start}" for p in RULES[name].parameter_names()]
    assert figures(f"sets example-2 --rule {name}", *flags)["rule"] == name
    assert main(["sets", "example-2", "--rule", name, *flags]) == 0
    assert "Lists hold" in capsys.readouterr().out


def test_a_result_says_what_it_rests_on(figures):
    rule = "--rule average-k --mean-size 2"
    assert figures(f"sets t.csv {rule}")["basis"] == "in_sample"
    assert figures(f"sets t.csv {rule} --calibration t.csv")["basis"] == "in_sample"
    assert figures(f"sets t.csv {rule} --calibration bare.npz")["basis"] == "held_out"
    unlabelled = figures(f"sets bare.npz {rule}")
    assert (unlabelled["basis"], unlabelled["error"]) == ("expected", None)


def test_sets_may_be_empty_unless_the_top_class_is_kept(figures):
    assert figures("sets t.csv --rule threshold --threshold 0.6")["empty_rate"] == 0.5
    assert figures("sets t.csv --rule threshold --threshold 0.6 --keep-top")["empty_rate"] == 0


def test_too_few_rows_keep_every_class_and_a_class_without_samples_has_no_data(figures, capsys):
    np.savez("five.npz", probs=[[0.5, 0.25, 0.25]] * 5, labels=[0, 0, 0, 1, 1])
    line = "sets t.csv --rule lac --mean-error 0.1 --calibration five.npz --breakdown"
    result = figures(line)
    assert result["mean_size"] == 3
    assert "9 labelled samples are needed" in result["notes"][0]
    assert [group["error"] for group in result["by_class"]] == [0, None, 0]
    main(line.split())
    assert "elm: no data" in capsys.readouterr().out


def test_any_rules_sets_have_a_utility(figures):
    assert figures("sets t.csv --rule top-k --k 2")["mean_utility"] == pytest.approx(1 / 3)
    assert figures("sets t.csv --rule top-k --k 2 --utility u80")["mean_utility"] == pytest.approx(
        0.4
    )


def test_a_saved_rule_gives_the_same_sets_later(figures, folder):
    fit = "--rule aps --mean-error 0.1 --scaling vector --seed 4 --calibration example-3"
    first = figures(f"sets example-4 {fit} --save-rule r.json --out a.csv")
    assert figures("sets example-4 --load-rule r.json --out b.csv") == first
    assert (first["scaling"], first["basis"]) == ("vector", "held_out")
    assert (folder / "a.csv").read_text() == (folder / "b.csv").read_text()
    assert main(["sets", "t.csv", "--load-rule", "r.json"]) == 2


def test_calibrate(figures):
    np.savez("sure.npz", probs=[[0.9, 0.1]] * 4, labels=[0, 0, 0, 1])
    np.savez("new.npz", probs=[[0.1, 0.9]])
    result = figures("calibrate sure.npz")
    assert (result["temperature"], result["basis"]) == (pytest.approx(2), "in_sample")
    assert (result["before"]["ece"], result["after"]["ece"]) == pytest.approx((0.15, 0), abs=1e-6)
    assert figures("calibrate new.npz --calibration sure.npz --out out.npz")["after"] is None
    assert read_scores("out.npz").to_dense()[0] == pytest.approx([0.25, 0.75])


def test_compare(figures):
    result = figures("compare example-2 --mean-error 0.001")
    sizes = {row["rule"]: row["mean_size"] for row in result["rules"]}
    flat = {name for name, rule in RULES.items() if not rule.taxonomic}
    assert (sizes.keys(), result["basis"]) == (flat, "held_out")
    assert (sizes["top-k"], sizes["average-k"]) == (3, pytest.approx(2, abs=0.05))
    assert figures("compare bare.npz --mean-size 1")["basis"] == "expected"


def test_files_combine_into_an_ensemble(figures, folder):
    (folder / "u.csv").write_text("id,oak,ash,elm\nb,1,0,0\na,0,0.875,0.125\n")
    assert figures("ensemble t.csv u.csv --out e.npz")["members"] == 2
    result = figures("reject e.npz --criterion disagreement --rate 0.5")
    assert (result["rejection_rate"], result["top_1_error"]) == (0.5, 0)
    assert result["model_uncertainty"] > 0
    assert len(result["auc_by_criterion"]) == 7


def test_several_models_score_as_an_ensemble(figures, folder, tiny_model):
    write_files(folder / "photos", {"Elm/1.jpg": picture(1), "2.jpg": picture(2)})
    other = save_timm_model(folder / "other", ["Yew", "Red oak", "Elm", "Ash"])
    figures("score photos --out s.npz --model", tiny_model, "--model", other)
    members = read_scores("s.npz").members
    assert members[1] == pytest.approx(members[0][:, ::-1])
    assert read_scores("s.npz").labels.tolist() == [-1, 1]


def test_gain(figures):
    result = figures("gain t.csv --k 2")
    assert (result["top_k_error"], result["average_k_error"]) == (0.5, 0)
    assert (result["expected_top_k_error"], result["expected_average_k_error"]) == (0.125, 0.0625)
    assert (result["expected_gain"], result["dispersion"]) == (0.0625, [0.03125])
    assert figures("gain bare.npz --k 3")["top_k_error"] is None


def test_reject(figures):
    wanted = {"rejection_rate": 0.5, "error": 0, "selective_error": 0, "risk": 0.1, "auc": 0.125}
    assert wanted.items() <= figures("reject t.csv --cost 0.2").items()
    assert (wanted | {"risk": None}).items() <= figures("reject t.csv --rate 0.5").items()
    assert figures("reject bare.npz --rate 1")["auc"] is None


def test_score_writes_a_file_that_the_other_commands_read(figures, folder, tiny_model):
    write_files(folder / "photos", {"Elm/1.jpg": picture(1), "2.jpg": picture(2), "3.jpg": b""})
    result = figures("score photos --out s.npz --device cpu --model", tiny_model)
    assert (result["n"], result["n_labelled"], result["device"]) == (2, 1, "CPU")
    assert [photo["name"] for photo in result["unreadable"]] == ["3.jpg"]
    assert read_scores("s.npz").labels.tolist() == [-1, 1]
    assert figures("sets s.npz --rule top-k --k 4")["error"] == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("sets absent.csv --rule top-k --k 1", "absent.csv"),
        ("sets t.csv --rule best", "top-k"),
        ("sets t.csv --rule top-k", "needs --k"),
        ("sets t.csv --rule top-k --k 1.5", "--k: must be a whole number"),
        ("sets t.csv --rule average-k --k 2", "takes --mean-size, not --k"),
        ("sets t.csv --rule pointwise-error --error 5", "0.05 for 5%"),
        ("sets bare.npz --rule average-error --mean-error 0.1", "needs labels"),
        ("sets t.csv --rule average-k --mean-size 1 --calibration example-1", "Expected 6 classes"),
        ("sets t.csv --rule top-k --k 1 --out t.csv", "overwrite the input"),
        ("sets t.csv --rule top-k --k 1 --out t.csv/x.csv", "Could not write"),
        ("sets t.csv --rule utility --utility f2", "u65 or u80"),
        ("sets t.csv --rule lac --mean-error 0.1 --seed -1", "--seed"),
        ("sets t.csv --load-rule absent.json", "Could not read"),
        ("sets t.csv --load-rule t.csv", "not a saved rule"),
        ("sets t.csv --load-rule r.json --k 2", "Leave out --k"),
        ("sets t.csv --rule top-k --k 1 --scaling matrix", "12 parameters"),
        ("calibrate bare.npz", "needs labels"),
        ("reject t.csv --rate 0.1 --criterion kl", "an ensemble"),
        ("reject bare.npz --cost 0.1 --criterion margin", "from labels"),
        ("ensemble t.csv --out e.npz", "two or more"),
        ("ensemble t.csv bare.npz --out e.npz", "Member 2"),
        ("gain t.csv --k 4", "only 3 classes"),
        ("gain . --k 1", "no replies (.json) from Pl@ntNet"),
        ("gain t.csv --k 1 --column id=name", "HEADER=ROLE"),
        ("gain t.csv --k 1 --column size=ignore", "no one column called “size”"),
        ("gain t.csv --k 1 --logits --votes", "not allowed with"),
        ("--url example.org", "must start with http"),
        ("reject t.csv", "--cost --rate"),
        ("reject t.csv --cost 0.1 --rate 0.1", "not allowed with"),
        ("score absent --model x --out s.npz", "no folder"),
        ("score . --model x --out s.txt", ".npz"),
        ("stes", "not a command"),
        ("--port 99999", "Cannot listen"),
    ],
)
def test_bad_input_gives_status_2_and_one_message(capsys, folder, line, message):
    assert main(line.split()) == 2
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err
    assert (folder / "t.csv").read_text() == TABLE


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["--port", str(taken.getsockname()[1])]) == 2
    assert "another --port" in capsys.readouterr().err


@pytest.mark.parametrize(
    "command", ["serve", "sets", "gain", "reject", "compare", "calibrate", "score", "ensemble"]
)
def test_help(capsys, command):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: shortlist {command}" in capsys.readouterr().out


def test_commands_on_scores_import_neither_torch_nor_streamlit():
    program = (
        "import sys; from shortlist.cli.main import main; main(['gain', 't.csv', '--k', '1']);"
        "sys.exit(bool({'torch', 'streamlit', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0


def test_labels_and_classes_come_from_files_and_notices_go_to_standard_error(capsys, folder):
    np.save("votes.npy", [[3, 1], [1, 1]])
    np.save("y.npy", [1, 2])
    (folder / "names.txt").write_text("ash\nelm\n")
    line = "sets votes.npy --labels y.npy --labels-from-1 --classes names.txt --rule top-k --k 1"
    assert main([*line.split(), "--json", "--breakdown"]) == 0
    out, err = capsys.readouterr()
    assert [(g["name"], g["error"]) for g in json.loads(out)["by_class"]] == [
        ("ash", 0),
        ("elm", 1),
    ]
    assert "read as votes" in err


def test_a_fault_goes_to_the_log_and_not_to_the_user(capsys, monkeypatch, home):
    monkeypatch.setattr("shortlist.cli.gain.adaptive_gain", lambda *arguments: 1 / 0)
    assert main(["gain", "t.csv", "--k", "1"]) == 1
    err = capsys.readouterr().err
    assert (err.count("\n"), "faults.log" in err, "Traceback" in err) == (1, True, False)
    assert "ZeroDivisionError" in (home / "faults.log").read_text()
