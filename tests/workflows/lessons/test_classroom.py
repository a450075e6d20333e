import itertools

import pytest

from shortlist.cli import serve
from shortlist.cli.main import main
from shortlist.core import Scores
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.catalogue.datasets import open_dataset
from shortlist.workflows.lessons import exercise
from shortlist.workflows.lessons.course import slide_for
from shortlist.workflows.lessons.room import Room
from shortlist.workflows.runtime import hosting
from shortlist.workflows.runtime.visitors import HOURS_KEPT, Visitors


def test_a_student_has_one_vote_and_only_while_the_question_is_open():
    room = Room()
    room.slide = slide_for({"lesson": "uncertainty"}, revealed=False)
    (question,) = room.slide.questions
    assert all(
        room.vote(question, voter, [guess]) for voter, guess in zip("aab", (0, 1, 1), strict=True)
    )
    room.slide = slide_for({"lesson": "uncertainty", "size": "300"}, revealed=False)
    assert room.tally(*room.slide.questions, 3) == [0, 2, 0]
    for settings, revealed in ({"photo": "one"}, False), ({"lesson": "gain"}, False), ({}, True):
        room.slide = slide_for(settings, revealed=revealed)
        assert not room.vote(question, "c", [2])
    assert room.tally(question, 3) == [0, 2, 0]


def test_the_classs_gain_is_the_best_use_of_twelve_names(workspace):
    digits = open_dataset(workspace, "digits")
    ballots = [
        [(1, 7), (9,), (7, 4)],
        [(0,)] * 3,
        [(3,), (8,), (5, 8)],
        [(2,), (2, 1)],
        [(6,)],
        [(4, 9)],
    ]
    found = exercise.study(digits, ballots)
    assert found.votes.to_dense()[0, [1, 7, 9, 4]] == pytest.approx([1 / 6, 1 / 3, 1 / 3, 1 / 6])
    ordered = found.votes.top_probs(4)
    held = {
        sizes: sum(row[:size].sum() for row, size in zip(ordered, sizes, strict=True)) / 6
        for sizes in itertools.product(range(5), repeat=6)
        if sum(sizes) <= 12
    }
    best = max(held.values()) - held[(2,) * 6]
    assert found.gain.expected_gain == pytest.approx(best, abs=1e-6)
    assert f"{100 * best:.1f} points more" in exercise.scene(digits, found).conclusion
    assert "Class: <b>0</b>" in exercise.scene(digits, found).html


def test_a_tie_in_the_exercise_shows_as_one(workspace):
    digits = open_dataset(workspace, "digits")
    found = exercise.study(digits, [[(1,), (4,), (7,), (9,)], [(0,), (6,)], [], [], [], []])
    assert "Class: <b>1, 4, 7, 9</b>&nbsp;(25% each)" in exercise.scene(digits, found).html


def test_voters_are_counted_over_all_the_pictures():
    room = Room()
    room.slide = slide_for({"lesson": "class"}, revealed=False)
    for question, voter in zip(room.slide.questions, "abca", strict=False):
        room.vote(question, voter, [1])
    assert room.voters(room.slide.questions) == {*"abc"}


def test_an_exercise_with_few_votes_or_none(workspace):
    digits = open_dataset(workspace, "digits")
    assert exercise.study(digits, [[]] * 6) is None
    found = exercise.study(digits, [[], [(3,)], [], [], [], []])
    assert "gain nothing" in exercise.scene(digits, found).conclusion


def test_a_visitors_work_lasts_some_hours_and_they_are_told_once_it_has_gone():
    now = [0]
    visitors = Visitors(lambda: now[0] * 3600)
    busy, idle = visitors.new_token(), visitors.new_token()
    folder = visitors.of(busy).folder
    Workspace(folder).add_dataset("ferns", Scores([[1, 0]]), "")
    visitors.of(idle)
    now[0] = HOURS_KEPT - 0.1
    assert (visitors.of(busy).folder, visitors.of(busy).lost_work) == (folder, False)
    now[0] += HOURS_KEPT + 0.1
    assert not visitors.of(idle).lost_work
    assert not folder.exists()
    assert visitors.of(busy).lost_work
    restarted = Visitors()
    assert restarted.of(busy).lost_work
    visitors.send_home()
    restarted.send_home()


def test_calibrating_a_shared_model_keeps_its_name(workspace, tmp_path):
    model = workspace.add_model("/models/flora-1a2b3c", "Our flora")
    workspace.share("model", model, True)
    visitor = Workspace(tmp_path / "visitor", host=workspace)
    photos = visitor.add_dataset("mine", Scores([[1, 0]]), "", model="/models/flora-1a2b3c")
    visitor.set_calibration("/models/flora-1a2b3c", photos)
    assert visitor.items("model")[model].name == "Our flora"


@pytest.mark.parametrize(
    ("flags", "networks", "link"),
    [
        (
            ["--address", "0.0.0.0"],
            ["127.0.0.1", "172.17.0.1", "192.168.1.7"],
            "http://192.168.1.7:8600/",
        ),
        (["--address", "0.0.0.0"], ["169.254.3.3", "10.0.0.2"], "http://10.0.0.2:8600/"),
        (["--address", "0.0.0.0"], ["127.0.0.1"], None),
        (["--mode", "classroom"], ["192.168.1.7"], None),
        (["--url", "https://shortlist.example.org/"], [], "https://shortlist.example.org/"),
    ],
)
def test_the_address_to_join_at(monkeypatch, capsys, flags, networks, link):
    adapters = [hosting.ifaddr.Adapter("", "", [hosting.ifaddr.IP(ip, 24, "") for ip in networks])]
    started = []
    monkeypatch.setattr(hosting.ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(hosting, "free_port", lambda address, asked: 8600)
    monkeypatch.setattr("streamlit.web.cli.main", lambda words, **_: started.extend(words))
    monkeypatch.setattr(serve.os, "environ", dict(serve.os.environ))
    assert main([*flags, "--no-browser"]) == 0
    printed = capsys.readouterr().out
    assert serve.os.environ.get(hosting.JOIN_LINK_VARIABLE) == link
    assert (hosting.NOBODY_CAN_JOIN in printed) == (link is None)
    assert f"learn?teacher={serve.os.environ[hosting.TEACHER_KEY_VARIABLE]}" in printed
    if link:
        assert hosting.qr_text(link) in printed
        assert f"--server.allowedHosts={serve.urlsplit(link).hostname}" in started
