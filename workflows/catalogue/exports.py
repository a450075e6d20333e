"""Taking things out of the workspace, in forms that Shortlist and other programs read."""

import io
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from shortlist.data.photos.finding import inside
from shortlist.data.records.migration import open_records
from shortlist.data.scores.array_files import scores_bytes
from shortlist.data.scores.score_files import read_stored
from shortlist.data.store.descriptions import Kind
from shortlist.data.store.model_folders import SCORES
from shortlist.data.store.workspace import Workspace
from shortlist.data.tables.spreadsheets import csv_bytes
from shortlist.models import hub
from shortlist.workflows.records.withholding import Withholding
from shortlist.workflows.studies.scripts import Script

_Exports = dict[str, tuple[str, Callable[[], bytes]]]


def exports_of(workspace: Workspace, kind: Kind, item_id: str) -> _Exports:
    """For each thing that can be exported: a file name, and a way to make its content."""
    folder = workspace.folder(kind, item_id)
    if kind == "rule":
        return {"rule": (f"{item_id}.json", (folder / "fitted.json").read_bytes)}
    if kind == "checklist":
        record = workspace.record(kind, item_id)
        common = record.get("common_names")
        rows = [
            {"scientific name": name} | ({"common name": common.get(name, "")} if common else {})
            for name in record["names"]
        ]
        return {"checklist": (f"{item_id}.csv", lambda: csv_bytes(rows))}
    if kind == "taxonomy":
        return {"taxonomy": (f"{item_id}.csv", lambda: _taxonomy_csv(workspace, item_id))}
    if kind == "model":
        model = workspace.record(kind, item_id)["model"]
        yours = workspace.host is None and hub.is_downloaded(model)
        return {"model": (f"{item_id}.zip", lambda: _model_zip(workspace, model))} if yours else {}
    scores = partial(_score_file, workspace, folder / "scores.npz")
    exports: _Exports = {"scores": (f"{item_id}.npz", scores)}
    if len(workspace.pictures_of(item_id)):
        exports["pictures"] = f"{item_id}-pictures.zip", lambda: _pictures_zip(workspace, item_id)
    return exports


def _taxonomy_csv(workspace: Workspace, taxonomy_id: str) -> bytes:
    taxonomy = workspace.open_taxonomy(taxonomy_id)
    headers, pairs = (
        (*taxonomy.ranks, "label"),
        zip(taxonomy.lineages, taxonomy.classes, strict=True),
    )
    return csv_bytes([dict(zip(headers, (*lineage, name), strict=True)) for lineage, name in pairs])


def _pictures_zip(workspace: Workspace, dataset_id: str) -> bytes:
    """The small copies, which have no metadata, named so that they attach to the scores again."""
    dataset, files = workspace.open_dataset(dataset_id), {}
    for row, sample in enumerate(
        Withholding(open_records(workspace)).anonymous(dataset.scores).ids
    ):
        if (jpeg := dataset.pictures.get(row)) is not None:
            name = inside(sample) or f"row {row}"
            name = name if name.lower().endswith((".jpg", ".jpeg")) else f"{name}.jpg"
            # Two samples may share an id, as photos from two cameras do.
            files[f"row {row}/{name}" if name in files else name] = jpeg
    return _zipped(files)


def script_zip(workspace: Workspace, script: Script) -> bytes:
    """A zip of the script and the files that it reads."""
    withholding = Withholding(open_records(workspace))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("script.py", script.text)
        if script.rule:
            archive.writestr("rule.json", script.rule.to_json())
        beside = [*script.scores.values(), *script.taken_from]
        for name, scores in script.scores.items():
            archive.writestr(name, scores_bytes(withholding.anonymous(scores, beside)))
    return file.getvalue()


def _score_file(workspace: Workspace, path: Path) -> bytes:
    scores = read_stored(path)
    if (anonymous := Withholding(open_records(workspace)).anonymous(scores)) is scores:
        return path.read_bytes()
    return scores_bytes(anonymous)


def _model_zip(workspace: Workspace, model: str) -> bytes:
    """Unpacked, it is a model folder that works with no connection."""
    folder = hub.fetch(model)
    files = {p.relative_to(folder).as_posix(): p.read_bytes() for p in hub.files_in(folder)}
    if SCORES in files:
        files[SCORES] = _score_file(workspace, folder / SCORES)
    return _zipped(files)


def _zipped(files: dict[str, bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
