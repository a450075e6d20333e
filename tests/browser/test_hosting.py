import re
import socket

import installation
from driving import go_to, headline, idle, load_scores
from playwright.sync_api import expect

import shortlist
from shortlist.core import Scores
from shortlist.data import read_scores
from shortlist.data.store.workspace import Workspace

FERNS = ("ferns.csv", b"id,label,a,b\nx,a,0.75,0.25\n")


def test_a_dataset_survives_a_refresh_and_a_restart_and_exports(open_page, start_server, tmp_path):
    with start_server(folder=tmp_path) as url:
        page = open_page(url + "data")
        load_scores(page, FERNS)
        page.reload()
        expect(headline(page)).to_contain_text("ferns has 1 sample")
        view = page.url.removeprefix(url)
    with start_server(folder=tmp_path) as url:
        page = open_page(url + view)
        expect(headline(page)).to_contain_text("ferns has 1 sample")
        idle(page)
        page.get_by_role("tab", name="Stored").click()
        page.get_by_role("button", name="Change or export").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Export the scores").click()
        download.value.save_as(tmp_path / "out.npz")
        assert read_scores(tmp_path / "out.npz").to_dense().tolist() == [[0.75, 0.25]]

        page.get_by_role("textbox", name="Name", exact=True).fill("Bracken")
        page.get_by_role("button", name="Rename").click()
        expect(headline(page)).to_contain_text("Bracken has")
        page.keyboard.press("Escape")
        go_to(page, "Explore")
        expect(page.get_by_role("combobox", name="Dataset")).to_have_value("Bracken")


def test_a_classroom_keeps_visitors_apart_and_the_host_unchanged(open_page, start_server, tmp_path):
    host = Workspace(tmp_path / "home")
    shared, private = (
        host.add_dataset(name, Scores([[1, 0]]), "") for name in ("lesson", "private")
    )
    host.share("dataset", shared, True)

    def files():
        return {path: path.read_bytes() for path in host.root.rglob("*") if path.is_file()}

    before = files()
    with start_server(
        "--mode", "classroom", folder=tmp_path, PYTHONUTF8="1", TMPDIR=str(tmp_path)
    ) as url:
        student = open_page(url + "data")
        load_scores(student, FERNS)
        expect(headline(student)).to_contain_text("ferns has")
        expect(headline(open_page(f"{url}data?dataset={shared}"))).to_contain_text("lesson has")
        for link in (student.url, f"{url}explore?dataset={private}"):
            expect(open_page(link).get_by_text("is not on this computer")).to_be_visible()
        home = open_page(url)
        home.get_by_text("Join this classroom", exact=True).click()
        expect(home.get_by_text("No other device can join")).to_be_visible()
        assert list(tmp_path.glob("shortlist-visitors-*/*/datasets/ferns-*"))
    assert not list(tmp_path.glob("shortlist-visitors-*"))
    assert files() == before


def test_a_fault_shows_a_sentence_and_logs_the_traceback(open_page, tmp_path):
    source, port = installation.copy_source(tmp_path / "broken"), installation.free_port()
    (source / "pages/reject.py").write_text("1 / 0")
    python = installation.environment_with_requirements(tmp_path / "environment") / "python"
    command = [python, "-m", "streamlit", "run", source / "app.py", "--server.port", port]
    with installation.serving(
        [*command, "--server.headless=1"], port, tmp_path, faults=True
    ) as url:
        page = open_page(url + "reject")
        expect(page.get_by_role("alert")).to_contain_text("Something went wrong inside Shortlist")
        expect(page.locator("body")).not_to_contain_text(re.compile("Traceback|ZeroDivision"))


def test_a_program_opens_the_dashboard_on_its_scores_and_stops_it(open_page):
    port, scores = installation.free_port(), Scores([[0.75, 0.25]] * 4, labels=[0, 0, 0, 1])
    with shortlist.open_dashboard(scores, name="Ferns", port=port, browser=False) as dashboard:
        page = open_page(dashboard.url)
        expect(headline(page)).to_contain_text("a fixed top-1 list misses 25.0%")
        expect(page.get_by_role("combobox", name="Dataset")).to_have_value("Ferns")
    with socket.socket() as probe:
        assert probe.connect_ex(("127.0.0.1", port)) != 0
