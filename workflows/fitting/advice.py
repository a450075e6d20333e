"""From plain answers to a rule."""

from shortlist.core import (
    LAC,
    AverageK,
    Classwise,
    HybridSize,
    PointwiseError,
    Prevalence,
    Rule,
    TopK,
    Utility,
)

LIMITS = {
    "length": "How long the lists are",
    "misses": "How often the right name is missed",
    "neither": "Neither: find a good balance for me",
}
SCOPES = {
    "length": {"average": "On average", "each": "For each sample", "both": "Both"},
    "misses": {
        "average": "On average",
        "each": "For each sample",
        "class": "For each class",
        "rare": "On average, without neglecting the rare classes",
    },
}


def labels_matter(limit: str, scope: str) -> bool:
    return limit == "misses" and scope != "each"


def advise(limit: str, scope: str, *, has_labels: bool) -> tuple[type[Rule], str]:
    """The rule, and why.

    >>> advise("misses", "average", has_labels=True)[0].name
    'lac'
    """
    if limit == "neither":
        return Utility, "It adds a name only when that is worth the longer list."
    if limit == "length":
        if scope == "each":
            return TopK, "Every list has the same length, and no list of that length is likelier."
        if scope == "both":
            return HybridSize, "Hard samples get more names, but never more than your limit."
        return AverageK, "Easy samples get fewer names, which leaves more for the hard ones."
    if scope == "each":
        return PointwiseError, (
            "No rule can guarantee this for each sample. This one keeps the limit as far as the "
            "model’s probabilities are right, so check them on the Calibration tab."
        )
    if not has_labels:
        return PointwiseError, (
            "Without labels nothing can be guaranteed, so this relies on the model’s own "
            "probabilities. A few dozen labelled samples would buy a guarantee."
        )
    if scope == "class":
        return Classwise, "Every class with enough labelled samples gets its own guarantee."
    if scope == "rare":
        return Prevalence, "It lists a rare class at a lower probability than a common one."
    return LAC, "The guarantee holds however badly the model is calibrated."
