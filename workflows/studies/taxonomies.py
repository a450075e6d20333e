"""Choosing a taxonomy for some classes, rolling a dataset up, and what few taxa cost."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from shortlist.core import Hierarchical, InputError, Scores, Taxonomy, evaluate, learn_taxonomy
from shortlist.core.memo import remembered
from shortlist.core.studies.compare import error_of
from shortlist.core.studies.holdout import Holdout
from shortlist.data.botany.taxonomy_files import taxonomy_in
from shortlist.data.source import Source
from shortlist.models.wordnet import words_for
from shortlist.workflows.photos.classifiers import LOADING

NAMES, LEARNT = "names", "learnt"
_SYNSET = re.compile(r"n\d{8}")
_CURVE_POINTS = 24
_SAMPLES_SEARCHED = 300


def taxonomy_named(source: str, scores: Scores) -> Taxonomy:
    """The source is a file, `NAMES` or `LEARNT`."""
    if source in (NAMES, LEARNT) and not Path(source).is_file():
        return Taxonomy.from_names(scores.classes) if source == NAMES else learn_taxonomy(scores)
    if not Path(source).exists():
        raise InputError(f"There is no file at {source}. Give a file, {NAMES} or {LEARNT}.")
    return placed(load_taxonomy(Source.at(source)), scores.classes)


def load_taxonomy(source: Source) -> Taxonomy:
    """As the file has it, but with words for groups that are WordNet ids."""
    taxonomy = taxonomy_in(source)
    groups = {name for lineage in taxonomy.lineages for name in lineage if name}
    if not (groups and all(map(_SYNSET.fullmatch, groups))):
        return taxonomy
    with LOADING:
        words = words_for(groups)
    # Two groups of one parent can share a word, and must stay apart.
    taken: dict[tuple[tuple[str, ...], str], str] = {}
    lineages = []
    for lineage in taxonomy.lineages:
        named = [words.get(synset, synset) for synset in lineage]
        for at, synset in enumerate(lineage):
            if taken.setdefault((lineage[:at], named[at]), synset) != synset:
                named[at] += f" ({synset})"
        lineages.append(tuple(named))
    return replace(taxonomy, lineages=tuple(lineages))


def placed(taxonomy: Taxonomy, classes: Sequence[str]) -> Taxonomy:
    """The taxonomy for these classes. ImageNet's are found in WordNet by id, or by their order."""
    names = list(classes)
    if all(map(_SYNSET.fullmatch, taxonomy.classes)):
        in_imagenet_order = len(names) == len(taxonomy.classes) == 1000
        if in_imagenet_order and names[0].split(",")[0] in ("0", "tench"):
            names = sorted(taxonomy.classes)
        names = [found[0] if (found := _SYNSET.match(name)) else name for name in names]
    result = taxonomy.placing(names)
    lost = set(result.unplaced)
    unplaced = tuple(
        original for original, name in zip(classes, names, strict=True) if name in lost
    )
    return replace(result, classes=tuple(classes), unplaced=unplaced)


@remembered(1)
def telling_rows(holdout: Holdout) -> list[int]:
    """Samples with doubt among several classes, from the middle of the doubtful tenth outwards."""
    by_doubt = np.argsort(holdout.scores.mass(2), kind="stable")
    rows: list[int] = np.roll(by_doubt, -len(by_doubt) // 20)[:_SAMPLES_SEARCHED].tolist()
    return rows


@remembered(16)
def recall_curves(
    holdout: Holdout, taxonomy: Taxonomy, limits: tuple[int | None, ...], longest: int
) -> pd.DataFrame:
    """Columns: nodes (a limit, or "any"), k, size and recall, which is expected without labels."""
    scores, rows = holdout.scores, []
    budgets = np.unique(
        [*range(1, min(longest, 5)), *np.geomspace(1, longest, _CURVE_POINTS).round()]
    )
    for nodes in limits:
        for k in budgets.astype(int).tolist()[::-1]:  # The largest search answers the others.
            rule = Hierarchical(nodes or k, k, taxonomy=taxonomy)
            result = evaluate(rule.fit().predict(scores), scores)
            rows.append((str(nodes or "any"), k, result.mean_size, 1 - error_of(result)))
    return pd.DataFrame(rows, columns=["nodes", "k", "size", "recall"])
