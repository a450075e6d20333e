import csv
import io
import json
import re

import openpyxl
from driving import give_name, go_to, headline, idle, nudge, sign, upload
from media import FLORA, encoded, flora, picture, plant, write_files, zipped
from mock_hub import mock_hub
from PIL import Image
from playwright.sync_api import expect

from shortlist.cli.main import main
from shortlist.data.store.workspace import Workspace
from shortlist.models.catalogue import PLANTS


def test_a_real_photo_gets_a_set_that_all_three_sliders_change(open_page, url, resnet, real_data):
    page = open_page(url + "identify")
    page.get_by_text("Everyday objects", exact=True).click()
    expect(page.get_by_text("knows almost no plants")).to_be_visible()
    upload(page, real_data / "images/plantnet300k_readme_1.jpg")
    card, names = page.locator(".sl-card"), page.locator(".sl-set .sl-name")
    size = card.locator("details .sl-summary")
    expect(names).to_have_text(["cardoon"])  # The second name is under 0.1%, and gets no row.
    expect(size).to_contain_text("2 names;")
    expect(card.locator(".sl-verdict")).to_have_text("One likely species")
    expect(page.get_by_text("Scored on the")).to_contain_text(resnet)
    idle(page)

    nudge(page, "k", "ArrowRight")
    expect(card).to_contain_text("and 2 more")
    nudge(page, "error", "ArrowRight")
    expect(size).to_contain_text("1 name;")
    expect(page.get_by_text("own estimate, not a guarantee")).to_be_visible()
    nudge(page, "error", "Home")
    expect(size).to_contain_text(re.compile(r"^\d\d+ names;"))
    nudge(page, "cost", "Home")
    expect(card.locator(".sl-verdict")).to_contain_text("Ambiguous")

    nudge(page, "k", "ArrowLeft")
    page.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the lists (CSV)").click()
    page.keyboard.press("Escape")
    (row,) = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert (row["set"], row["rejected"]) == ("cardoon; artichoke", "true")

    go_to(page, "Reject")
    go_to(page, "Identify")
    expect(size).to_contain_text("2 names;")


def test_the_camera_and_a_bad_file_on_a_phone(open_page, url, resnet):
    page = open_page(url + "identify?subject=objects", width=390, permissions=["camera"])
    page.set_viewport_size({"width": 390, "height": 720})
    upload(page, ("broken.jpg", b"no photo"), ("good.jpg", picture()))
    expect(page.get_by_text("Left out")).to_contain_text("broken.jpg")
    expect(page.locator(".sl-id")).to_have_text(["good.jpg"])
    idle(page)
    switch = page.get_by_text("Use the camera")
    switch.evaluate("switched => switched.scrollIntoView({block: 'end'})")
    switch.click()
    expect(page.get_by_role("button", name="Take Photo")).to_be_in_viewport()
    page.wait_for_function("document.querySelector('video')?.currentTime > 0.5")
    expect(page.locator("video")).to_have_js_property("videoHeight", 720)
    page.get_by_role("button", name="Take Photo").click()
    expect(page.locator(".sl-id")).to_have_text(["camera 1.jpg", "good.jpg"])
    expect(page.locator(".sl-name").first).to_be_in_viewport(ratio=1)
    area = page.get_by_test_id("stMain")
    assert area.evaluate("main => main.scrollWidth <= main.clientWidth")

    switch.click()
    expect(page.locator("video")).to_have_count(0)
    page.get_by_role("button", name="Clear photos").click()
    expect(page.locator(".sl-id")).to_have_count(0)
    idle(page)
    switch.evaluate("switched => switched.scrollIntoView({block: 'end'})")
    switch.click()
    expect(page.get_by_role("button", name="Take Photo")).to_be_in_viewport()


def test_a_snapshots_answer_stays_in_view_while_the_camera_restarts(open_page, url, resnet):
    page = open_page(url + "identify?subject=objects", permissions=["camera"])
    page.set_viewport_size({"width": 1280, "height": 720})
    page.get_by_text("Use the camera").click()
    for count in 1, 2:  # A loaded model answers before the camera is back.
        page.locator("video").scroll_into_view_if_needed()
        page.wait_for_function("document.querySelector('video')?.currentTime > 0.5")
        page.get_by_role("button", name="Take Photo").click()
        expect(page.locator(".sl-id")).to_have_count(count)
        idle(page)
        page.wait_for_function("document.querySelector('video')?.readyState === 4")
        expect(headline(page)).to_be_in_viewport(ratio=1)


def test_the_plant_model_is_downloaded_only_on_request(
    open_page, start_server, plant_model_stand_in, tmp_path
):
    models = {}
    with (
        mock_hub(models) as (endpoint, requests),
        start_server(
            HF_ENDPOINT=endpoint, HF_HOME=str(tmp_path), HF_HUB_CACHE=str(tmp_path)
        ) as url,
    ):
        page = open_page(url + "identify")
        page.get_by_role("button", name="Try a sample flower").click()
        idle(page)
        page.get_by_text("Plants", exact=True).click()
        expect(page.get_by_text("CC BY-NC 4.0")).to_be_visible()
        idle(page)
        assert requests == []

        page.get_by_role("button", name="Download the model (860 MB)").click()
        expect(page.get_by_text("could not be downloaded")).to_be_visible()
        expect(page.get_by_role("button", name="Use the everyday objects model")).to_be_visible()

        models[PLANTS.id] = plant_model_stand_in
        page.get_by_role("button", name="Try again").click()
        page.get_by_role("button", name="Download the model (860 MB)").click()
        expect(headline(page)).to_contain_text("1 photo")
        expect(page.locator(".sl-set .sl-name").first).to_contain_text("species")

        def columns_listed():
            idle(page)
            names = " ".join(page.locator(".sl-card .sl-name").all_inner_texts())
            return [int(number) for number in re.findall(r"species(\d+)", names)]

        assert min(columns_listed()) >= 5729
        expect(page.get_by_text("its percentages assume")).to_be_visible()
        page.get_by_text("Plants only", exact=True).click()
        expect(page).to_have_url(re.compile("plants_only=no"))
        assert min(columns_listed()) < 5729


def test_from_a_zip_to_a_model_a_confirmed_name_and_an_export(
    open_page, start_server, tiny_model, tmp_path
):
    with start_server(folder=tmp_path) as url:
        page = open_page(url + "data?tab=plants")
        label = page.get_by_text("Quicker, but more often wrong")
        expect(label).not_to_have_css("white-space", "nowrap")
        idle(page)
        (tmp_path / "valley.zip").write_bytes(zipped(flora()))
        page.locator(".st-key-train_zip input").set_input_files(tmp_path / "valley.zip")
        page.get_by_text("Labels in a table, and more").click()
        page.get_by_role("textbox", name="Another network to look with").fill(tiny_model)
        page.keyboard.press("Enter")
        idle(page)
        page.get_by_role("button", name="Train", exact=True).click()
        area = page.get_by_test_id("stMain")  # A slow rerun has a Stop of its own, in the header.
        expect(area.get_by_role("button", name="Stop")).to_be_visible()
        page.goto(url + "explore")  # Neither another page nor a reload loses the job.
        page.get_by_text("See the report").click()
        expect(page.get_by_text("Trained on 36 photos of 3 species")).to_be_visible()
        page.get_by_text("Identify photos with it").click()
        expect(page.get_by_text("Add a photo to get")).to_be_visible()

        upload(page, ("K1.jpg", plant("Quercus alba", 50)), ("K2.jpg", plant("Acer rubrum", 50)))
        expect(page.locator(".sl-set li:first-child em")).to_have_text(
            ["Quercus alba", "Acer rubrum"]
        )
        expect(page.locator(".sl-references").first.locator("img")).to_have_count(3)
        idle(page)
        page.get_by_role("button", name="Confirm").first.click()
        sign(page, "A. Botanist")
        expect(page.locator(".sl-determined")).to_have_text(
            "✓ Determined as Quercus alba by A. Botanist"
        )
        page.get_by_role("button", name="Another name").last.click()
        give_name(page, "Acer saccharum")
        page.get_by_text("Add “Acer saccharum” as a new name").click()
        page.get_by_role("button", name="Save").click()
        expect(page.locator(".sl-determined")).to_have_count(2)
        idle(page)
        page.get_by_role("button", name="Export").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the lists (Excel)").click()
        download.value.save_as(tmp_path / "lists.xlsx")
        rows = list(openpyxl.load_workbook(tmp_path / "lists.xlsx")["Darwin Core"].values)
        assert [row[:2] for row in rows] == [
            ("catalogNumber", "scientificName"),
            ("K1.jpg", "Quercus alba"),
            ("K2.jpg", "Acer saccharum"),
        ]
    with start_server(folder=tmp_path) as url:
        expect(open_page(url + "identify").get_by_text("Saved determinations (2)")).to_be_visible()


def test_the_page_and_the_command_give_the_same_answers_on_the_leaves(
    open_page, start_server, leaf_photos, tiny_model, tmp_path, capsys
):
    """Specimens of three photos, a scaling and a checklist, where the order of the steps tells."""
    known, new = {}, {}
    species = sorted(leaf_photos)[:8]
    for name in species:
        for at, jpeg in enumerate(leaf_photos[name][:39]):
            folder = f"{name}/{at // 3}" if at >= 9 else f"{name} {at // 3}"
            (known if at >= 9 else new)[f"{folder}/{at}.jpg"] = jpeg
    model, trip, checklist = tmp_path / "model", tmp_path / "trip.zip", tmp_path / "valley.txt"
    trip.write_bytes(zipped(new))
    checklist.write_text("\n".join(species[1:]))
    photos = write_files(tmp_path / "known", known)
    assert main(["train", str(photos), "--backbone", tiny_model, "--out", str(model)]) == 0
    flags = [
        "--specimens=folder",
        "--rule=lac",
        "--scaling=temperature",
        f"--checklist={checklist}",
    ]
    flags += [f"--model={model}", f"--out={tmp_path / 'command.csv'}", "--json"]
    capsys.readouterr()
    assert main(["identify", str(trip), *flags]) == 0
    assert len({tuple(one["set"]) for one in json.loads(capsys.readouterr().out)["specimens"]}) > 10

    valley = Workspace(tmp_path / "home").add_checklist("valley", species[1:])
    view = f"subject=own&specimens=folder&rule=lac&scaling=temperature&checklist={valley}"
    with start_server(folder=tmp_path) as url:
        page = open_page(f"{url}identify?{view}")
        upload(page, trip)
        expect(headline(page)).to_contain_text("24 specimens in 72 photos")
        idle(page)
        page.get_by_role("button", name="Export").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the lists (CSV)").click()
        assert download.value.path().read_bytes() == (tmp_path / "command.csv").read_bytes()


def test_wariness_groups_and_the_heat_map_on_a_phone(
    open_page, start_server, workspace, flora_model, tmp_path
):
    workspace.add_model(flora_model)
    mixed = Image.blend(*(Image.open(io.BytesIO(plant(name, 0))) for name in list(FLORA)[:2]), 0.5)
    photos = {f"odd {n}.png": encoded(mixed.point(lambda v, n=n: v + n)) for n in range(3)}
    photos |= {f"oak {seed}.jpg": plant("Quercus alba", seed) for seed in range(100, 108)}
    with start_server(folder=tmp_path) as url:
        page = open_page(f"{url}identify?subject=own&wariness=0", width=390)
        expect(page.get_by_text("Add a photo to get")).to_be_visible()
        idle(page)
        upload(page, *photos.items())
        expect(page.locator(".sl-card")).to_have_count(11)
        green = page.locator(".sl-one")
        expect(green.first).to_contain_text("Something else")
        idle(page)
        before = green.count()
        nudge(page, "wariness", "End")
        expect(page).to_have_url(re.compile("wariness=0.6"))
        assert green.count() < before

        nudge(page, "wariness", "Home")
        show = page.get_by_role("combobox", name="Show")
        # Scrolling closes an open list, so the page is moved first.
        show.evaluate("box => box.scrollIntoView({block: 'center'})")
        idle(page)
        show.click()
        show.fill("Group")
        page.get_by_role("option", name="Group 1: 3 of 3 unfamiliar").click()
        expect(page.locator(".sl-id")).to_have_text([f"odd {n}.png" for n in range(3)])
        expect(page.get_by_role("button", name="Name it")).to_have_count(3)
        expect(page.get_by_role("button", name="Confirm")).to_have_count(0)
        idle(page)
        page.get_by_role("button", name="Where it looked").first.dblclick()
        heat_map = page.get_by_role("dialog").locator("img").nth(1)
        expect(heat_map).to_be_visible()
        first = heat_map.get_attribute("src")
        page.get_by_role("combobox", name="For the name").click()
        page.get_by_role("option").nth(1).click()
        expect(heat_map).not_to_have_attribute("src", first)
        assert page.get_by_role("dialog").evaluate("box => box.scrollWidth <= box.clientWidth")
