"""Own columns, several models, and what can be taken away from each analysis."""

import json
import re
import runpy
import zipfile
from io import BytesIO

import numpy as np
import pandas as pd
import pytest
from reading import bodies, button, cards, headline, remarks, table

from shortlist.charts.figures import FIGURE_WRITERS
from shortlist.cli.main import main
from shortlist.core import LAC, FittedRule, Holdout, InputError, Scores, TopK
from shortlist.data import write_scores
from shortlist.data.dataset import Dataset
from shortlist.data.tables.saving import table_latex
from shortlist.ui import navigation as pages
from shortlist.ui import saved_views
from shortlist.workflows.catalogue.exports import script_zip
from shortlist.workflows.studies.models import ModelComparison

RNG, N = np.random.default_rng(0), 900
PROBS, SITES = RNG.dirichlet([0.2] * 6, N), RNG.choice(["Fen", "Wood", "<b>Bog"], N)
TRUTH = np.where((SITES == "Fen")[:, None], 0.6 * PROBS + 0.4 / 6, PROBS)
LABELS = (TRUTH.cumsum(axis=1) < RNG.random((N, 1))).sum(axis=1).clip(max=5)
NAMES = [f"{genus} {name}" for genus in ("Acer", "Ulmus") for name in ("alba", "nigra", "rubra")]
IDS = [f"leaf {row}" for row in range(N)]
SCORES = Scores(PROBS, classes=NAMES, labels=LABELS, ids=IDS, columns={"site": SITES})
BLURRED = Scores((PROBS + RNG.dirichlet([0.2] * 6, N))[::-1] / 2, classes=NAMES, ids=IDS[::-1])


@pytest.fixture
def dataset(workspace):
    return workspace.add_dataset("sharp", SCORES, "")


@pytest.fixture
def run_script(workspace, tmp_path, monkeypatch, capsys):
    """What a page's script prints, once it is downloaded and run."""

    def run(app):
        zipped = script_zip(workspace, app.session_state["exhibits"].script)
        zipfile.ZipFile(BytesIO(zipped)).extractall(tmp_path)
        monkeypatch.chdir(tmp_path)
        runpy.run_path("script.py")
        return capsys.readouterr().out

    return run


@pytest.fixture
def rival(workspace):
    return workspace.add_dataset("blurred", BLURRED, "")


def test_a_site_that_falls_short_is_named_and_mended_in_one_press(visit, dataset):
    app = visit(pages.EXPLORE, dataset=dataset, rule="lac", mean_error=0.1, tab="columns")
    assert "site “Fen” falls short of the 10% asked for" in "".join(bodies(app))
    assert table(app)["site "].tolist()[0] == "Fen"
    button(app, "Give each site").click().run()
    assert "falls short" not in "".join(bodies(app))
    assert "a cut for each site" in "".join(bodies(app))
    assert app.query_params["cut_by"] in ("site", ["site"])


def test_cards_are_filtered_by_a_value(visit, dataset):
    app = visit(pages.EXPLORE, dataset=dataset, by_column="site", value="<b>Bog")
    rows = [int(re.search(r"leaf (\d+)", card)[1]) for card in cards(app)]
    assert rows == np.flatnonzero(SITES == "<b>Bog")[:12].tolist()


@pytest.mark.parametrize("tab", ["rules", "models", "which", "promises", "batch", "calibration"])
def test_compare_works_under_a_cut_for_each_value(visit, dataset, rival, tab):
    app = visit(pages.COMPARE, dataset=dataset, models=rival, rule="lac", cut_by="site", tab=tab)
    assert headline(app)
    assert not app.error


@pytest.mark.parametrize("query", [{"tab": "promises"}, {"tab": "batch", "batch": "half"}])
def test_compare_names_a_site_that_falls_short_too(visit, dataset, query):
    app = visit(pages.COMPARE, dataset=dataset, rule="lac", mean_error=0.1, **query)
    assert "site “Fen” falls short" in " ".join(remarks(app))


@pytest.mark.parametrize("is_saved", [False, True])
def test_adapting_never_takes_a_sites_own_cut_away(visit, workspace, dataset, is_saved):
    query = {"tab": "batch", "batch": "half", "rule": "lac", "mean_error": 0.1, "cut_by": "site"}
    if is_saved:
        fitted = LAC(0.1, cut_by="site").fit(SCORES.take(slice(450)))
        query["saved_rule"] = workspace.add_rule("mine", fitted, "")
    plain = visit(pages.COMPARE, dataset=dataset, **query)
    asked = visit(pages.COMPARE, dataset=dataset, adapt="yes", adapt_saved="yes", **query)
    assert headline(asked) == headline(plain)
    assert "A cut for each site cannot be adapted too." in remarks(asked)


def test_without_labels_no_two_models_are_called_alike(visit, workspace, rival):
    bare = workspace.add_dataset("bare", Scores(PROBS, classes=NAMES, ids=IDS), "")
    app = visit(pages.COMPARE, dataset=bare, models=rival, rule="top-k", k=1, tab="models")
    expected = [f"{1 - it.max(axis=1).mean():.1%}" for it in (BLURRED.to_dense(), PROBS)]
    assert re.findall(r"[\d.]+%", headline(app)) == expected


def test_several_models_are_compared_on_the_samples_that_all_have():
    parts = SCORES, BLURRED.take(slice(100, None)), SCORES.take(slice(50, None))
    first, *others = (Dataset(f"{at}", f"{at}", "", it) for at, it in enumerate(parts))
    comparison = ModelComparison(first, others, None)
    assert comparison.rows.tolist() == [*range(50, 800)]
    for model, probs in zip(
        comparison.models, (PROBS, BLURRED.to_dense()[::-1], PROBS), strict=True
    ):
        np.testing.assert_allclose(model.scores.to_dense(), probs[50:800])
    assert any("750 samples" in notice for notice in comparison.notices)
    misfit = Dataset("odd", "Odd", "", Scores(np.eye(2)))
    with pytest.raises(InputError, match="Odd does not match 0\\. It has 2 classes, not 6"):
        ModelComparison(first, [*others, misfit], None)


def test_an_embedding_of_one_number_has_a_map(visit, workspace):
    scores = SCORES.take(slice(30)).with_columns({}, RNG.random((30, 1)))
    app = visit(pages.AUDIT, dataset=workspace.add_dataset("line", scores, ""), tab="map")
    cells = json.loads(app.session_state["exhibits"].charts[0]()[1]["cells"])
    assert sum(cells["samples"]) == 30


@pytest.mark.parametrize("is_halved", [False, True])
def test_a_file_that_was_saved_again_is_not_new_to_its_rule(is_halved):
    fitted = LAC(0.1).fit(Holdout(SCORES).calibration if is_halved else SCORES)
    rounded = np.where(np.arange(N)[:, None] % 3, PROBS.round(4), PROBS)
    again = Holdout(Scores(rounded, classes=NAMES, labels=LABELS, ids=IDS))
    results = [
        it.apply_saved(FittedRule.from_json(fitted.to_json()), keep_top=True).evaluation
        for it in (Holdout(SCORES), again)
    ]
    assert len({(each.basis, each.n_labelled) for each in results}) == 1


@pytest.mark.parametrize(
    ("page", "query"),
    [
        (pages.EXPLORE, {"saved_rule": True, "adapt_saved": "yes"}),
        (pages.REJECT, {"saved_rule": True}),
        (pages.REJECT, {"criterion": "entropy", "by": "rate", "rate": 0.4}),
        (pages.REJECT, {"by": "selective_error", "selective_error": 0.2}),
        (pages.GAIN, {"errors": "expected"}),
    ],
)
def test_the_saved_file_has_the_pages_own_answer(
    visit, workspace, dataset, monkeypatch, page, query
):
    if "saved_rule" in query:
        fitted = LAC(0.2).fit(SCORES, scaling="temperature")
        query = query | {"saved_rule": workspace.add_rule("mine", fitted, "")}
        dataset = workspace.add_dataset("few", SCORES.take(LABELS < 2), "")
    offered = []
    monkeypatch.setattr(saved_views, "offer_file", lambda name, html, holds: offered.append(html))
    sentence = headline(visit(page, dataset=dataset, **query))
    assert re.search(r"\d%", sentence)
    assert json.dumps(sentence)[1:-1] in offered[-1]() or sentence in offered[-1]()


def test_the_script_prints_each_measures_area(visit, dataset, run_script):
    app = visit(pages.REJECT, dataset=dataset, tab="criteria", scaling="temperature")
    assert re.findall(r": (.*)", run_script(app)) == table(app)["Area"].tolist()


@pytest.mark.parametrize(
    ("page", "query"),
    [
        (pages.COMPARE, {"batch": "hardest", "rule": "aps", "scaling": "temperature"}),
        (pages.COMPARE, {"batch": "hardest", "adapt": "yes", "keep_top": "no"}),
        (pages.COMPARE, {"batch": "own", "cut_by": "site"}),
        (pages.COMPARE, {"batch": "own", "adapt": "yes", "scaling": "vector"}),
        (pages.COMPARE, {"batch": "own", "saved_rule": True}),
        (pages.COMPARE, {"batch": "own", "saved_rule": True, "adapt_saved": "yes"}),
        (pages.EXPLORE, {"saved_rule": True, "adapt_saved": "yes"}),
    ],
)
def test_the_script_of_a_new_batch_prints_its_misses_and_counts(
    visit, workspace, run_script, page, query
):
    usual = SCORES.take(slice(500))
    dataset = workspace.add_dataset("usual", usual, "")
    own = workspace.add_dataset("own", SCORES.take(500 + np.flatnonzero(LABELS[500:] < 3)), "")
    query = {"rule": "lac", "mean_error": 0.1, "tab": "batch"} | query
    if query.get("batch") == "own":
        query["batch"] = own
    if "saved_rule" in query:
        fitted = LAC(0.1).fit(Holdout(usual, "temperature").calibration)
        query["saved_rule"] = workspace.add_rule("mine", fitted, "")
    if page is pages.EXPLORE:
        dataset, query["tab"] = own, ""
    app = visit(page, dataset=dataset, **query)
    printed = run_script(app)
    is_adapted = "adapt" in query or "adapt_saved" in query
    assert ("adapt(" in app.session_state["exhibits"].script.text) == is_adapted
    misses, size = map(float, re.findall(r"\d+\.\d+", printed)[:2])
    shown_size, shown_misses = map(float, re.findall(r"\d[\d.]*", headline(app))[:2])
    assert (misses, size) == pytest.approx((shown_misses, shown_size), abs=0.056)
    if page is pages.COMPARE:
        counts = re.findall(r"name='(.*?)'.*interval=\((\d+), (\d+)\)", printed)
        shown = table(app).set_index("Name")["Corrected (95% interval)"]
        assert {name: f"{low} to {high})" for name, low, high in counts} == {
            name: text.partition("(")[2] for name, text in shown.items()
        }


def test_the_script_of_the_advised_rule_prints_its_misses(visit, dataset, run_script):
    app = visit(pages.COMPARE, dataset=dataset, tab="which", limit="misses", scope="average")
    (trial,) = (each.value for each in app.markdown if "On this dataset" in each.value)
    shown = re.search(r"miss the right one ([\d.]+)%", trial.replace("\\", ""))[1]
    printed = re.search(r"Misses: ([\d.]+)%", run_script(app))[1]
    assert float(printed) == pytest.approx(float(shown), abs=0.056)


def test_models_are_paired_by_id(visit, dataset, rival, tmp_path, capsys):
    app = visit(pages.COMPARE, dataset=dataset, models=rival, rule="top-k", k=1, tab="models")
    missed = [each.argmax(axis=1) != LABELS for each in (PROBS, BLURRED.to_dense()[::-1])]
    gap = 100 * (missed[1].mean() - missed[0].mean())
    assert headline(app) == f"blurred misses {gap:.1f} points more often than sharp."
    differing = np.flatnonzero(missed[0] != missed[1])
    assert re.findall(r"leaf (\d+)", "".join(bodies(app))) == [*map(str, differing[:12])]
    line = f"compare {dataset} --against {rival} --mean-error 0.1 --json --out {tmp_path}/t.tex"
    assert main(line.split()) == 0
    (difference,) = json.loads(capsys.readouterr().out)["differences"]
    assert 0 < difference["mean_size_interval"][0] < difference["mean_size"]
    assert "Names per list" in (tmp_path / "t.tex").read_text()


def test_an_ensembles_members_are_compared_at_once(visit):
    assert table(visit(pages.COMPARE, tab="models"))["Model"].tolist()[1:] == [
        f"Member {number}" for number in range(1, 6)
    ]


@pytest.mark.parametrize(
    ("page", "query"),
    [
        (pages.EXPLORE, {"rule": "top-k"}),
        (pages.EXPLORE, {"rule": "aps", "scaling": "temperature", "cut_by": "site"}),
        (pages.EXPLORE, {"rule": "lac", "mean_error": 0.3, "keep_top": "no"}),
        (pages.EXPLORE, {"saved_rule": True}),
        (pages.GAIN, {"k": 3}),
        (pages.REJECT, {"by": "rate", "rate": 0.3, "criterion": "margin"}),
        (pages.REJECT, {"saved_rule": True}),
        (pages.COMPARE, {}),
        (pages.COMPARE, {"tab": "models"}),
        (pages.COMPARE, {"tab": "calibration"}),
        (pages.COMPARE, {"tab": "calibration", "scaling": "vector"}),
        (pages.TAXONOMY, {"goal": "hierarchical-conformal"}),
        (pages.AUDIT, {}),
    ],
)  # fmt: skip
def test_the_script_prints_the_pages_figures(
    visit, workspace, dataset, rival, page, query, run_script
):
    if "saved_rule" in query:
        fitted = LAC(0.2).fit(SCORES.take(slice(300)), scaling="temperature")
        query = {"saved_rule": workspace.add_rule("mine", fitted, "")}
    app = visit(page, dataset=dataset, models=rival, **query)
    printed = re.findall(r"([\d.]+)%", run_script(app))[: 1 if page is pages.AUDIT else None]
    shown = re.findall(r"([\d.]+)%", " ".join([headline(app), *bodies(app)]))
    assert printed
    for figure in map(float, printed):
        assert any(abs(figure - float(each)) < 0.056 for each in shown if "." in each)


@pytest.mark.parametrize(
    ("page", "tab", "n_charts"),
    [(pages.GAIN, "", 2), (pages.COMPARE, "calibration", 3), (pages.AUDIT, "map", 1)],
)
def test_what_is_on_screen_can_be_saved(visit, dataset, page, tab, n_charts):
    found = visit(page, dataset=dataset, tab=tab).session_state["exhibits"]
    assert len(found.charts) == n_charts
    for draw in found.charts:
        assert FIGURE_WRITERS[".svg"](draw()).count(b"<path") > 5
    assert FIGURE_WRITERS[".pdf"](draw()).startswith(b"%PDF")
    assert all(table_latex(pd.DataFrame(rows)).startswith(b"\\begin") for rows in found.tables)


def test_own_embeddings_give_odd_samples_look_alikes_and_a_map_that_zooms(visit, workspace):
    features = np.c_[np.eye(3)[np.arange(60) % 3], np.zeros(60)] + 0.01 * RNG.random((60, 4))
    features[7] = 0, 0, 0, 1
    dataset = workspace.add_dataset("own", SCORES.take(slice(60)).with_columns({}, features), "")
    assert "leaf 7" in "".join(cards(visit(pages.AUDIT, dataset=dataset, tab="odd")))
    alike = cards(visit(pages.EXPLORE, dataset=dataset, tab="sample", sample=3))[-4:]
    assert [int(re.search(r"leaf (\d+)", card)[1]) % 3 for card in alike] == [0] * 4
    app = visit(pages.AUDIT, dataset=dataset, tab="map", colour="column-site", region="0,23,0,47")

    def on_the_map():
        cells = json.loads(app.session_state["exhibits"].charts[0]()[1]["cells"])
        assert set(cells["series"]) <= set(SITES)
        return sum(cells["samples"])

    assert on_the_map() == 60
    button(app, "Zoom in").click().run()
    assert 2 < on_the_map() < 60


def test_the_commands_take_columns_and_write_figures(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_scores(SCORES, "s.npz")

    def run(line):
        assert main([*line.split(), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    figures = run("sets s.npz --rule top-k --k 1 --by site")
    missed = TopK(1).fit().predict(SCORES).missed
    assert {each["name"]: each["error"] for each in figures["by_value"]} == {
        site: missed[site == SITES].mean() for site in set(SITES)
    }
    assert figures["shortfalls"][0]["value"] == "Fen"
    run("sets s.npz --rule lac --mean-error 0.1 --cut-by site --save-rule r.json")
    assert all(0.09 < it["error"] <= 0.1 for it in run("sets s.npz --load-rule r.json")["by_value"])
    for ending, start in ("svg", "<svg"), ("csv", "top_k_error,"):
        run(f"gain s.npz --k 2 --out g.{ending}")
        assert (tmp_path / f"g.{ending}").read_text("utf-8-sig").startswith(start)
