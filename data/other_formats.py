"""Formats that Shortlist knows but does not read, and how to convert each."""

import re
from collections.abc import Sequence
from typing import Any

from shortlist.core import InputError

_AS_CANDIDATES = "Save a CSV with a row for each candidate, and the columns id, species and score."
_BY_SUFFIX = {
    (".pt", ".pth"): (
        "This is a PyTorch file, which may run code when it is opened. In Python, save the scores "
        'with numpy.savez("scores.npz", logits=logits.numpy(), labels=labels.numpy()).'
    ),
    (".pkl", ".pickle", ".joblib"): (
        "This is a Python pickle, which may run code when it is opened. In Python, save the scores "
        'with numpy.savez("scores.npz", probs=probs, labels=labels).'
    ),
    (".rds", ".rdata", ".rda"): "This is one of R’s own files. In R, save it with write.csv.",
    (".tre", ".tree", ".nwk", ".newick", ".nex", ".nexus"): (
        "This is a Newick or Nexus tree. Save it as a CSV with the columns parent and child, "
        "which in R is the tree’s edge table with names for its numbers."
    ),
    (".zip",): "This zip holds several files. Unpack it, and give the one table.",
}


def unread_file(suffix: str) -> InputError:
    advice = next((text for suffixes, text in _BY_SUFFIX.items() if suffix in suffixes), None)
    return InputError(
        advice or "This kind of file is not read. Save it as .csv, .xlsx or .parquet."
    )


def unread_json(document: Any) -> InputError:
    keys = document.keys() if isinstance(document, dict) else set()
    if "detection_categories" in keys:
        return InputError(
            f"This is MegaDetector’s or AddaxAI’s output. {_AS_CANDIDATES} Give each detection "
            "its own id."
        )
    if "predictions" in keys:
        return InputError(
            f"This looks like SpeciesNet’s predictions. {_AS_CANDIDATES} They are each image’s "
            "“filepath”, “classes” and “scores”."
        )
    return InputError(
        "It is not a reply from Pl@ntNet or iNaturalist, with “results” that each have a score "
        f"and a species. {_AS_CANDIDATES}"
    )


def unread_folder(file_names: Sequence[str]) -> InputError:
    if all(name.endswith(".txt") for name in file_names):
        return InputError(
            f"It holds text files, as Ultralytics writes for each photo. {_AS_CANDIDATES}"
        )
    return InputError(
        "It holds no replies (.json) from Pl@ntNet or iNaturalist. If it holds photos, score them "
        "with a model. If it holds tables, give one of them."
    )


def refuse_lists_in_cells(headers: Sequence[str], first_row: Sequence[str]) -> None:
    for header, cell in zip(headers, first_row, strict=True):
        if re.match(r"(tensor\()?\[+\s*-?\d", cell):
            raise InputError(
                f"The column “{header}” holds a list in each cell. Give each class a column of "
                "its own, as pandas.DataFrame(probs, columns=names).to_csv(…) does."
            )
