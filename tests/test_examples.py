"""Every example in a docstring or in the manual runs, and every public name has one."""

import ast
import doctest
import importlib
import inspect
import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from media import flora, plant, write_files

import shortlist
import shortlist.charts
import shortlist.data

ROOT = Path(__file__).parents[1]
FOLDERS = ["api", "core", "data", "models", "charts", "workflows", "ui", "cli"]
SOURCES = [path for folder in FOLDERS for path in sorted((ROOT / folder).rglob("*.py"))]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
PUBLIC = [
    (package, name)
    for package in (shortlist, shortlist.core, shortlist.data, shortlist.charts)
    for name in package.__all__
]


def with_examples(paths):
    found = [path for path in paths if path.exists() and ">>>" in path.read_text("utf-8")]
    return [path.relative_to(ROOT).as_posix() for path in found]


def run(text, name, names):
    """As the reference says, an example may take the engine's names and a few others as given."""
    example = doctest.DocTestParser().get_doctest(text, names, name, name, 0)
    assert doctest.DocTestRunner().run(example).failed == 0
    return len(example.examples)


@pytest.fixture
def given(tmp_path, monkeypatch, flora_model, tiny_model):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(flora_model, "flora")
    write_files(tmp_path / "labelled", flora())
    write_files(tmp_path / "new", {"leaf-1.jpg": plant("Acer rubrum", 50)})
    engine = {name: getattr(shortlist.core, name) for name in shortlist.core.__all__}
    return engine | {"shortlist": shortlist, "np": np, "Path": Path, "backbone": tiny_model}


@pytest.mark.parametrize("path", with_examples(SOURCES))
def test_the_examples_in_a_module(path, given):
    module = importlib.import_module(f"shortlist.{path.removesuffix('.py').replace('/', '.')}")
    nodes = ast.walk(ast.parse((ROOT / path).read_text("utf-8")))
    texts = [n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)]
    assert sum(run(text, path, given | vars(module)) for text in texts if ">>>" in text) > 0


@pytest.mark.parametrize("path", with_examples(PAGES))
def test_the_examples_on_a_page(path, given):
    text = (ROOT / path).read_text("utf-8").replace("```", "")
    assert run(text, path, {"backbone": given["backbone"]}) > 0


@pytest.mark.parametrize(("package", "name"), PUBLIC, ids=[name for _, name in PUBLIC])
def test_a_public_name_has_its_parameters_its_result_and_an_example(package, name):
    thing = getattr(package, name)
    if not callable(thing):
        source = "".join(path.read_text("utf-8") for path in SOURCES)
        assert f">>> {name}[" in source
        return
    text = inspect.cleandoc(thing.__doc__)
    assert "Examples:" in text
    if inspect.isfunction(thing) and inspect.signature(thing).return_annotation not in (
        None,
        "None",
    ):
        assert "Returns:" in text
    made_by_shortlist = "Attributes:" in text and "Args:" not in text
    if not (made_by_shortlist or thing is shortlist.core.InputError):
        described = re.findall(r"^    \**(\w+): ", text.partition("Attributes:")[0], re.MULTILINE)
        if inspect.isclass(thing) and shortlist.core.Rule in thing.__mro__[1:]:
            described.append("cut_by")  # `Rule` describes it for all.
        assert sorted(described) == sorted(inspect.signature(thing).parameters)


def test_the_notebook_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cells = json.loads((ROOT / "docs/tutorials/sets.ipynb").read_text("utf-8"))["cells"]
    names = {}
    for cell in cells:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert [each.value for each in names["found"]] == ["blurred"]
    assert names["each_own"][0].error < names["together"][0].error / 2
    assert (tmp_path / "gain.pdf").read_bytes().startswith(b"%PDF")
