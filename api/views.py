"""The live view, for a notebook or a file."""

from functools import cached_property
from html import escape
from pathlib import Path

from shortlist.api.photos import Place
from shortlist.core import FittedRule, InputError, Rule
from shortlist.core.parameters import PARAMETERS
from shortlist.core.scores.scores import ScoresLike
from shortlist.data.records.migration import open_records
from shortlist.data.store.atomic import write_as
from shortlist.data.store.workspace import Workspace
from shortlist.ui.views.saving import Choices, dataset_file
from shortlist.workflows.audit.sources import Inputs


class View:
    """What `view` returns. A notebook shows it, with sliders that work.

    Attributes:
        notes: What was assumed or found on reading the scores and the pictures.

    Examples:
        >>> shortlist.view([[0.6, 0.3, 0.1], [1, 0, 0]])
        <View of 2 samples>
    """

    def __init__(self, inputs: Inputs, choices: Choices) -> None:
        self._dataset, self.notes = inputs.dataset(Workspace.default())
        self._choices = choices

    @cached_property
    def html(self) -> str:
        """The whole page, which asks nothing of any server."""
        return dataset_file(self._dataset, open_records(Workspace.default()), self._choices)

    def save(self, path: Place) -> None:
        """Write it as one `.html` file."""
        write_as(Path(path), {".html": lambda view: view.html.encode()}, self)

    def __repr__(self) -> str:
        return f"<View of {len(self._dataset.scores):,} samples>"

    def _repr_html_(self) -> str:
        return (
            '<iframe title="Shortlist" sandbox="allow-scripts" '
            f'style="width: 100%; height: 900px; border: 0" srcdoc="{escape(self.html)}"></iframe>'
        )


def view(
    scores: ScoresLike | Place,
    *,
    images: Place | None = None,
    k: int = 2,
    rule: Rule | FittedRule | None = None,
    cost: float = 0.2,
) -> View:
    """Adaptive gain, a rule's lists and rejection, as a web page whose sliders work offline.

    Args:
        scores: Scores, a file of them, a trained model's folder or a stored dataset's id.
        images: A folder or zip of the samples' pictures. The page holds small copies of some.
        k: Where the slider of adaptive gain starts.
        rule: The rule for the lists. Its main setting gets a slider, unless it is already fitted.
            By default it is `LAC(0.05)` or, without labels, `PointwiseError(0.05)`.
        cost: Where the slider of the rejection cost starts.

    Returns:
        The view, which shows in a notebook and can be saved.

    Examples:
        >>> shortlist.view([[0.6, 0.3, 0.1], [1, 0, 0]]).html.startswith("<!doctype html>")
        True
    """
    if not isinstance(rule, Rule | FittedRule | None):
        raise InputError(f"rule must be a rule such as TopK(3), not {rule!r}.")
    choices = Choices(PARAMETERS["k"].checked(k), rule, PARAMETERS["cost"].checked(cost))
    return View(Inputs(scores, images=images), choices)
