import gzip
import re
import socket

import installation
import pytest
from driving import go_to, headline, idle, load_scores, metric, nudge, upload
from playwright.sync_api import expect

from shortlist.core import FittedRule, Scores
from shortlist.data.store.workspace import Workspace
from shortlist.ui.navigation import AUDIT, EXPLORE, PAGES

CHARTS = {"": 1, "explore": 1, "adaptive-gain": 2, "compare": 1, "reject": 2}
CHARTS |= {"taxonomy": 1, "audit": 1, "learn": 2}


def check_it_opens(page, target):
    expect(page.locator("h1")).to_have_text(target.title if target.url else "Shortlist")
    idle(page)
    expect(page).to_have_title(f"{target.title} · Shortlist")
    expect(page.get_by_test_id("stTopNavLink").first).to_contain_text("Home")
    expect(page.locator("svg.marks")).to_have_count(CHARTS.get(target.url, 0))
    expect(page.get_by_test_id("stException")).to_have_count(0)


@pytest.mark.parametrize("target", PAGES, ids=lambda page: page.title)
def test_every_page_opens_from_a_deep_link(open_page, url, target):
    check_it_opens(open_page(url + target.url), target)


@pytest.mark.parametrize("target", [EXPLORE, AUDIT], ids=["a script", "a folder"])
def test_a_deep_link_can_be_a_servers_first_request(open_page, start_server, target):
    with start_server() as url:
        check_it_opens(open_page(url + target.url), target)


def test_a_copied_url_restores_its_view_in_a_fresh_browser(open_page, url):
    page = open_page(url + "adaptive-gain")
    page.get_by_role("button", name="Example 4").click()
    expect(page).to_have_url(re.compile("dataset=example-4"))
    nudge(page, "k", "ArrowLeft")
    go_to(page, "Explore")
    page.get_by_text("Top-K", exact=True).click()
    expect(headline(page)).to_contain_text("Lists hold 1 name on average")
    expect(page.locator(".st-key-set_k").get_by_role("slider")).to_have_attribute(
        "aria-valuetext", "1"
    )
    nudge(page, "cost", "ArrowRight", times=3)
    page.locator(".st-key-set_show").get_by_role("combobox").click()
    page.get_by_role("option", name="Missed but accepted").click()
    expect(page.get_by_text("194 of 1,800 samples")).to_be_visible()
    page.get_by_role("button", name="Page 2").click()
    expect(page).to_have_url(re.compile("page=2"))
    idle(page)

    copy = open_page(page.url)
    expect(copy.locator(".sl-id")).to_have_text(page.locator(".sl-id").all_inner_texts())
    idle(copy)
    for part in ("stSidebarUserContent", "stMain"):  # The sidebar's arrow follows the pointer.
        assert copy.get_by_test_id(part).inner_text() == page.get_by_test_id(part).inner_text()
    assert copy.url == page.url


def test_the_back_button_undoes_a_change(open_page, url):
    page = open_page(url + "adaptive-gain?dataset=digits&rule=top-k")
    expect(headline(page)).to_contain_text("top-2")
    nudge(page, "k", "ArrowRight")
    expect(headline(page)).to_contain_text("top-3")
    page.go_back()
    expect(headline(page)).to_contain_text("top-2")


def test_a_link_to_missing_data_says_so(open_page, url):
    page = open_page(url + "explore?dataset=ferns-0123456789")
    expect(page.get_by_role("alert")).to_contain_text("“ferns-0123456789”, which is not on this")


def test_the_pages_show_the_right_figures_for_the_leaves(open_page, url, real_data, expected):
    page = open_page(url + "data")
    load_scores(page, real_data / "leaves_scores.npz")
    go_to(page, "Adaptive gain")
    page.get_by_text("How this is computed").click()
    nudge(page, "k", "Home")

    def figure(name):
        return page.get_by_role("row").filter(has_text=name).get_by_role("cell").last

    for case in expected["leaves_scores.npz"]["gain"]:
        k = case["k"]
        expect(metric(page, f"Top-{k} misses")).to_have_text(f"{case['top_k_error']:.2%}")
        expect(metric(page, f"Average-{k} misses")).to_have_text(f"{case['average_k_error']:.2%}")
        expect(figure("Expected gain")).to_have_text(f"{case['expected_gain']:.6f}")
        for order, strength in enumerate(case["dispersion"], start=1):
            expect(figure(f"order {order}")).to_have_text(f"{strength:.6f}")
        nudge(page, "k", "ArrowRight")

    go_to(page, "Reject")
    case = expected["leaves_scores.npz"]["reject"]
    expect(metric(page, "Rejected")).to_have_text(f"{case['rejection_rate']:.2%}")
    expect(metric(page, "Answered and wrong")).to_have_text(f"{case['error']:.2%}")
    expect(metric(page, "Area under the curve")).to_have_text(f"{case['auc']:#.3g}")


def test_users_text_stays_text(open_page, url):
    names = [
        "<b>x</b>",
        "![x](y)",
        "$a$",
        "=SUM(A1)",
        "Rosa × alba",
        "www.example.org",
        "a@example.org",
        ":smile: -> *b*",
    ]
    rows = [["label", *names], [names[1], *["0.1"] * 7, "0.3"]]
    page = open_page(url + "data?rule=top-k&k=8")
    load_scores(page, ("__a__ :red[b].csv", "\n".join(map(",".join, rows)).encode()))
    assert headline(page).inner_text().replace("\u2060", "").startswith("__a__ :red[b] has")
    go_to(page, "Explore")
    page.get_by_text("One sample, every rule").click()
    expect(page.get_by_role("table")).to_be_visible()
    idle(page)
    for area in (page.get_by_role("table"), page.locator(".sl-card")):
        assert all(name in area.inner_text().replace("\u2060", "") for name in names)
        expect(area.locator("a, img, .katex, em")).to_have_count(0)
    go_to(page, "Compare")
    page.get_by_text("Does it keep its promise?").click()
    expect(page.locator("svg.marks")).to_have_count(6)
    idle(page)
    page.locator('svg.marks path[aria-label*="name: "]').first.hover(force=True)
    expect(page.locator("#vg-tooltip-element")).to_contain_text("![x](y)")
    expect(page.locator("#vg-tooltip-element img")).to_have_count(0)


def test_other_tools_files_go_through_the_uploads(open_page, url):
    page = open_page(url + "data?rule=top-k&k=1")
    upload(page, ("scores.pt", b"PK"))
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text("numpy.savez")
    rows = "file;Rosa.canina;Salix.alba\nhöhe/1.jpg;0,75;0,25\nhöhe/2.jpg;0,75;0,25"
    upload(page, ("scores.csv.gz", gzip.compress(rows.encode("cp1252"))))
    expect(page.get_by_text("Western European")).to_be_visible()
    page.get_by_text("Labels or class names in another file").click()
    labels = b'{"2": "Salix alba L.", "1": "Rosa canina L."}'
    page.locator("input[type=file]").nth(1).set_input_files(
        {"name": "labels.json", "mimeType": "application/json", "buffer": labels}
    )
    expect(page.get_by_text("labels.json")).to_be_visible()
    idle(page)
    page.get_by_role("button", name="Load the scores").click()
    expect(page.get_by_test_id("stAlertContentSuccess")).to_be_visible()
    go_to(page, "Explore")
    expect(headline(page)).to_contain_text("50.0%")


def test_the_command_opens_on_the_file_it_is_given(open_page, start_server, tmp_path):
    (tmp_path / "ferns.csv").write_text("label,a,b\na,0.75,0.25\nb,0.75,0.25\n")
    with start_server(tmp_path / "ferns.csv") as url:
        page = open_page(url)
        expect(headline(page)).to_contain_text("a fixed top-1 list misses 50.0%")
        expect(page).to_have_url(re.compile("dataset=ferns-"))


def test_streamlit_run_works_with_only_the_requirements(open_page, tmp_path):
    python = installation.environment_with_requirements(tmp_path / "environment") / "python"
    app, port = installation.copy_source(tmp_path / "a copy") / "app.py", installation.free_port()
    command = [python, "-m", "streamlit", "run", app, "--server.port", port, "--server.headless=1"]
    with installation.serving(command, port, tmp_path) as url:
        expect(headline(open_page(url + "reject"))).to_contain_text("Rejecting")
        assert_private(port)


def test_the_server_is_private_by_default(url):
    assert_private(int(url.rstrip("/").rpartition(":")[2]))


def assert_private(port):
    # 127.0.0.2 is this computer too, and answers if the server listens on every address.
    with socket.socket() as probe:
        probe.settimeout(2)
        assert probe.connect_ex(("127.0.0.2", port)) != 0

    def handshake(host):
        with socket.create_connection(("127.0.0.1", port)) as connection:
            connection.sendall(
                f"GET /_stcore/stream HTTP/1.1\r\nHost: {host}\r\nUpgrade: websocket\r\n"
                "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                f"Sec-WebSocket-Key: {'A' * 22}==\r\n\r\n".encode()
            )
            return connection.recv(12)[-3:]

    assert (handshake("localhost"), handshake("other.invalid")) == (b"101", b"403")


def test_every_chart_of_compare_and_reject_is_drawn(open_page, url):
    page = open_page(url + "compare")
    for title, tab, charts in [
        ("Compare", "Models", 1),
        ("Compare", "Does it keep its promise?", 6),
        ("Compare", "Calibration", 3),
        ("Reject", "All measures of doubt", 2),
    ]:
        go_to(page, title)
        page.get_by_text(tab, exact=True).click()
        expect(page.locator("svg.marks")).to_have_count(charts)
        idle(page)
        expect(page.get_by_test_id("stException")).to_have_count(0)


def test_questions_lead_to_a_rule_that_is_saved_and_applied_to_other_data(open_page, url):
    page = open_page(url + "compare?dataset=example-3&tab=which&scaling=temperature")
    page.get_by_text("How often the right name is missed").click()
    page.get_by_text("For each class").click()
    expect(headline(page)).to_contain_text("Class-wise")
    page.get_by_role("button", name="Use it").click()
    expect(page).to_have_url(re.compile("rule=classwise"))
    go_to(page, "Explore")
    page.get_by_text("Save or apply a rule").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download this rule").click()
    saved = ("rule.json", download.value.path().read_bytes())
    assert FittedRule.from_json(saved[1]).steps[0].method == "temperature"

    for dataset, outcome in [
        ("example-2", "Using the saved rule"),
        ("digits", "Expected 6 classes"),
    ]:
        other = open_page(f"{url}explore?dataset={dataset}")
        other.get_by_text("Save or apply a rule").click()
        upload(other, saved)
        expect(other.get_by_text(outcome)).to_be_visible()


def test_a_confirmation_to_delete_does_not_pass_to_the_next_dataset(
    open_page, start_server, tmp_path
):
    workspace = Workspace(tmp_path / "home")
    for name in ("first", "second"):
        workspace.add_dataset(name, Scores([[1, 0]]), "")
    with start_server(folder=tmp_path) as url:
        page = open_page(url + "data?dataset=example-1&tab=stored")
        page.get_by_role("button", name="Delete").first.click()
        page.get_by_role("button", name="Yes, delete it").click()
        expect(page.get_by_text("first", exact=True)).to_be_hidden()
        idle(page)
        expect(page.get_by_role("button", name="Yes, delete it")).to_be_hidden()
    assert list(workspace.dataset_names().values()) == ["second"]


def test_the_sunburst_marks_the_answer_on_the_leaves(open_page, url, trees):
    page = open_page(url + "data")
    load_scores(page, trees[0])
    go_to(page, "Taxonomy")
    page.get_by_role("button", name="Load a taxonomy").click()
    upload(page, trees[1])
    expect(page.locator(".sunburstlayer").first).to_contain_text("aceae")
    page.keyboard.press("Escape")
    nudge(page, "nodes", "Home")
    expect(headline(page)).to_contain_text("one taxon")
    expect(page.locator(".sunburstlayer text.slicetext", has_text="✓")).to_have_count(1)


def test_a_chart_that_a_slider_moved_is_the_one_that_its_link_draws(open_page, url):
    def drawn(page):
        idle(page)
        return page.locator("[data-chart]").evaluate_all(
            """charts => charts.map(chart => [...chart.querySelectorAll('svg.marks text')]
                .filter(text => text.getAttribute('opacity') !== '0')
                .map(text => [text.textContent, text.getBoundingClientRect()])
                .sort(([, a], [, b]) => Math.round(a.y / 4) - Math.round(b.y / 4) || a.x - b.x)
                .map(([words]) => words))"""
        )

    page = open_page(url + "adaptive-gain?k=2")
    idle(page)
    nudge(page, "k", "ArrowRight", times=3)
    moved = drawn(page)
    assert [words for words in moved[1] if words.endswith(" name")] == [
        f"{rank} name" for rank in ("3rd", "4th", "5th", "6th", "7th", "8th")
    ]
    page.reload()
    expect(page.get_by_text("8th name", exact=True)).to_be_visible()
    assert list(map(sorted, drawn(page))) == list(map(sorted, moved))


def test_choices_still_show_after_a_visit_to_a_page_without_them(open_page, url):
    page = open_page(url + "explore?rule=lac&sort=longest&class=3&find=digit&scaling=temperature")
    idle(page)
    go_to(page, "Learn")
    go_to(page, "Explore")
    for name, shown in {
        "Dataset": "Handwritten digits",
        "Sort": "Longest list first",
        "Class": "three",
        "Correct the probabilities": "Temperature scaling",
    }.items():
        expect(page.get_by_role("combobox", name=name)).to_have_value(shown)
    expect(page.get_by_label("Id contains")).to_have_value("digit")
    expect(page.get_by_role("radio", name="Guarantee (LAC)")).to_be_checked()
    page.get_by_role("button", name="Under every rule").nth(1).click()
    expect(page.locator(".sl-table")).to_contain_text("Top-K")
    expect(page.locator(".sl-table")).to_have_css("border-collapse", "collapse")
    idle(page)
    expect(page.locator(".sl-label")).to_contain_text("three")
    page.get_by_text("Gallery", exact=True).click()
    expect(page.get_by_role("combobox", name="Sort")).to_have_value("Longest list first")


def test_a_new_batch_adapts_on_a_phone_and_its_counts_are_not_clipped(open_page, url):
    page = open_page(f"{url}compare?tab=batch", width=390)
    expect(page.get_by_test_id("stAlertContentWarning")).to_contain_text("Over-represented")
    idle(page)
    page.get_by_role("button", name="Adapt to this batch", exact=True).click()
    expect(page.get_by_text("Adapted to this batch")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Adapted to this batch")).to_be_visible()
    last = page.locator("th", has_text="Labels").bounding_box()
    assert last["x"] + last["width"] <= 390
