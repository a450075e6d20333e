"""A taxonomy for classes that have none, from which of them the model confuses."""

import numpy as np

from shortlist.core.errors import InputError
from shortlist.core.names.species import are_scientific
from shortlist.core.scores.scores import Scores, ScoresLike, as_scores
from shortlist.core.taxonomy.taxonomy import Taxonomy

MOST_CLASSES = 5000
_BRANCHING = 3
_RANKS_COUNTED = 10
_NAMED_MEMBERS = 3


def usual_taxonomy(scores: Scores) -> Taxonomy:
    """Genera where the names are scientific, and otherwise a learnt one if it can be had."""
    if are_scientific(scores.classes) or scores.n_classes > MOST_CLASSES:
        return Taxonomy.from_names(scores.classes)
    return learn_taxonomy(scores)


def learn_taxonomy(scores: ScoresLike) -> Taxonomy:
    """Group the classes that a model confuses, for data that has no real taxonomy.

    Each level has about a third as many groups as the one below. Labels play no part, so figures
    measured on them stay held out.

    Args:
        scores: The scores, or an array or table of probabilities.

    Returns:
        A taxonomy whose groups are named after their members.

    Examples:
        >>> pairs = [[0.6, 0, 0.4, 0], [0, 0.7, 0, 0.3]]
        >>> learn_taxonomy(Scores(pairs, classes=list("abcd"))).lineages
        (('a + c',), ('b + d',), ('a + c',), ('b + d',))
    """
    scores = as_scores(scores)
    from scipy.cluster.hierarchy import cut_tree

    counts = [scores.n_classes]
    while counts[-1] > _BRANCHING:
        counts.append(-(-counts[-1] // _BRANCHING))
    levels = list(cut_tree(confusion_linkage(scores), counts[1:]).T) if counts[1:] else []
    columns = []
    for level in levels[::-1]:
        members: dict[int, list[str]] = {}
        for group, name in zip(level.tolist(), scores.classes, strict=True):
            members.setdefault(group, []).append(name)
        names = {
            group: " + ".join(grouped[:_NAMED_MEMBERS] + ["…"] * (len(grouped) > _NAMED_MEMBERS))
            for group, grouped in members.items()
        }
        columns.append([names[group] for group in level.tolist()])
    ranks = tuple(f"{count} learnt groups" for count in counts[:0:-1])
    lineages = tuple(tuple(level[at] for level in columns) for at in range(scores.n_classes))
    return Taxonomy(scores.classes, ranks, lineages, learnt=True)


def confusion_linkage(scores: Scores) -> np.ndarray:
    """Ward’s linkage on the cosine between classes' columns, each row cut to its best few."""
    from scipy.cluster.hierarchy import linkage
    from scipy.sparse import csr_array
    from scipy.spatial.distance import squareform

    if scores.n_classes > MOST_CLASSES:
        raise InputError(
            f"Groups are learnt for up to {MOST_CLASSES:,} classes, and there are "
            f"{scores.n_classes:,}. Give a taxonomy."
        )
    columns, probs = scores.top(_RANKS_COUNTED)
    rows, ranks = np.nonzero(columns >= 0)
    entries = probs[rows, ranks].astype(np.float64), (rows, columns[rows, ranks])
    best = csr_array(entries, shape=(len(scores), scores.n_classes))
    shared = (best.T @ best).toarray()
    lengths = np.sqrt(np.maximum(shared.diagonal(), 1e-300))
    # The root evens out confusions, which span orders of magnitude, so that one cannot rule a mean.
    distances = 1 - np.sqrt(np.minimum(shared / lengths / lengths[:, None], 1))
    return np.asarray(linkage(np.sqrt(squareform(distances, checks=False)), "ward"))
