"""The datasets on offer: the built-in ones and those in the workspace."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from shortlist.data.dataset import Dataset
from shortlist.data.examples import digits, thesis
from shortlist.data.records.migration import open_records
from shortlist.data.store.workspace import Workspace
from shortlist.workflows.records.withholding import Withholding

DEFAULT_DATASET = "digits"
THESIS_IDS = {thesis.thesis_example_id(number): number for number in thesis.THESIS_EXAMPLES}
BUILT_IN = {DEFAULT_DATASET: digits.NAME} | {
    dataset_id: thesis.thesis_example_name(number) for dataset_id, number in THESIS_IDS.items()
}


def distinct_names(names: dict[str, str]) -> dict[str, str]:
    """Add the end of its id to a name that is used twice."""
    uses = Counter(names.values())
    return {
        key: name if uses[name] == 1 or key in BUILT_IN else f"{name} ({key[-6:]})"
        for key, name in names.items()
    }


def dataset_names(workspace: Workspace) -> dict[str, str]:
    return distinct_names(workspace.dataset_names() | BUILT_IN)


def open_dataset(workspace: Workspace, dataset_id: str) -> Dataset:
    if dataset_id == DEFAULT_DATASET:
        return digits.digits(workspace)
    if dataset_id in THESIS_IDS:
        return thesis.thesis_example(THESIS_IDS[dataset_id])
    dataset = workspace.open_dataset(dataset_id)
    if workspace.host is None or workspace.items("dataset")[dataset_id].own:
        return dataset
    scores = Withholding(open_records(workspace.host)).anonymous(dataset.scores)
    return replace(dataset, scores=scores)


def names_dataset(workspace: Workspace, source: str) -> bool:
    """Whether the text is a dataset's id. A file of that name comes first."""
    return not Path(source).is_file() and source in dataset_names(workspace)
