"""Taking things out of the workspace, in forms that Shortlist and other programs read."""

import io
import zipfile
from collections.abc import Callable

from shortlist.data.photos.finding import inside
from shortlist.data.store.records import Kind
from shortlist.data.store.workspace import Workspace
from shortlist.data.tables.spreadsheets import csv_bytes
from shortlist.models import hub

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
    if kind == "survey":  # Its own page has the downloads.
        return {}
    if kind == "taxonomy":
        return {"taxonomy": (f"{item_id}.csv", lambda: _taxonomy_csv(workspace, item_id))}
    if kind == "model":
        model = workspace.record(kind, item_id)["model"]
        yours = workspace.host is None and hub.is_downloaded(model)
        return {"model": (f"{item_id}.zip", lambda: _model_zip(model))} if yours else {}
    exports: _Exports = {"scores": (f"{item_id}.npz", (folder / "scores.npz").read_bytes)}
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
    for row, sample in enumerate(dataset.scores.ids):
        if (jpeg := dataset.pictures.get(row)) is not None:
            name = inside(sample) or f"row {row}"
            name = name if name.lower().endswith((".jpg", ".jpeg")) else f"{name}.jpg"
            # Two samples may share an id, as photos from two cameras do.
            files[f"row {row}/{name}" if name in files else name] = jpeg
    return _zipped(files)


def _model_zip(model: str) -> bytes:
    """Unpacked, it is a model folder that works with no connection."""
    folder = hub.fetch(model)
    return _zipped({p.relative_to(folder).as_posix(): p.read_bytes() for p in hub.files_in(folder)})


def _zipped(files: dict[str, bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()
