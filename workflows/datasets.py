"""The datasets on offer: the built-in ones and those in the workspace."""

from collections import Counter
from pathlib import Path

from shortlist.core import Scores
from shortlist.data import digits, examples, read_scores
from shortlist.data.dataset import Dataset
from shortlist.data.workspace import Workspace

DEFAULT_DATASET = "digits"
THESIS_IDS = {examples.thesis_example_id(number): number for number in examples.THESIS_EXAMPLES}
BUILT_IN = {DEFAULT_DATASET: digits.NAME} | {
    dataset_id: examples.thesis_example_name(number) for dataset_id, number in THESIS_IDS.items()
}


def dataset_names(workspace: Workspace) -> dict[str, str]:
    """A distinct name for every dataset, by id."""
    names = workspace.dataset_names() | BUILT_IN
    uses = Counter(names.values())
    return {
        dataset_id: name
        if uses[name] == 1 or dataset_id in BUILT_IN
        else f"{name} ({dataset_id[-6:]})"
        for dataset_id, name in names.items()
    }


def open_dataset(workspace: Workspace, dataset_id: str) -> Dataset:
    if dataset_id == DEFAULT_DATASET:
        return digits.digits(workspace)
    if dataset_id in THESIS_IDS:
        return examples.thesis_example(THESIS_IDS[dataset_id])
    return workspace.open_dataset(dataset_id)


def names_dataset(workspace: Workspace, source: str) -> bool:
    """Whether the text is a dataset's id. A file of that name comes first."""
    return not Path(source).is_file() and source in dataset_names(workspace)


def open_scores(workspace: Workspace, source: str, *, logits: bool = False) -> Scores:
    """The scores in a file, or in the dataset of that id."""
    if names_dataset(workspace, source):
        return open_dataset(workspace, source).scores
    return read_scores(source, logits=logits)
