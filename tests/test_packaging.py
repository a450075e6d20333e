import json
import re
import shutil
import tomllib
import zipfile

import installation
import pytest
from installation import ROOT, run
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

NOT_SHIPPED = ("tests/", "docs/screenshots.py", "benchmarks/", ".ci/")
PROJECT_FILES = {
    ".gitignore",
    "Makefile",
    "CHANGELOG.md",
    "CITATION.cff",
    "CONTRIBUTING.md",
    "README.md",
    "constraints.txt",
    "eslint.config.js",
    "mkdocs.yml",
    "package.json",
    "package-lock.json",
    "pyproject.toml",
    "requirements.txt",
    "requirements-dev.txt",
    "tsconfig.json",
}


@pytest.fixture
def checkout():
    if not shutil.which("git") or not (ROOT / ".git").exists():
        pytest.skip("needs git and a git checkout")
    return ROOT


def test_the_wheel_holds_the_source_and_nothing_else(wheel, checkout):
    tracked = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=checkout)
    source = {path for path in tracked.splitlines() if not path.startswith(NOT_SHIPPED)}
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert packed == {f"shortlist/{path}" for path in source - PROJECT_FILES}


def test_the_wheels_command_runs_its_own_copy_outside_the_checkout(installed_command, tmp_path):
    output = run(installed_command, "gain", "example-2", "--k", "2", "--json", cwd=tmp_path)
    assert json.loads(output)["expected_gain"] == pytest.approx(1 / 9)
    python = installed_command.with_name("python")
    where = run(python, "-c", "import shortlist; print(shortlist.__file__)", cwd=tmp_path)
    assert where.startswith(str(installed_command.parents[1]))


def test_it_installs_from_a_git_url(checkout, tmp_path):
    scripts = installation.environment_with_requirements(tmp_path / "environment")
    installation.install(scripts, f"git+{checkout.as_uri()}")
    assert "top-2" in run(scripts / "shortlist", "gain", "example-2", "--k", "2", cwd=tmp_path)


def test_every_requirement_is_pinned_to_a_version_that_it_allows():
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+", line)] == []
    pins = {canonicalize_name(line.split("==")[0]): line.split("==")[1] for line in lines}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = [line for extra in project["optional-dependencies"].values() for line in extra]
    for file in ("requirements.txt", "requirements-dev.txt"):
        wanted += [line for line in (ROOT / file).read_text().splitlines() if line[0] != "#"]
    for requirement in map(Requirement, wanted):
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier
