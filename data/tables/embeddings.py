"""An embedding that a table holds as a list in each cell."""

from collections.abc import Sequence
from typing import Any

EMBEDDING_KEYS = ("features", "embeddings", "embedding", "feats")


def spread(vectors: Sequence[Any]) -> dict[str, list[Any]]:
    """A column for each dimension. A missing or short list leaves gaps, which are reported later.

    >>> spread([[1, 2], [3], None])
    {'feature_0': [1, 3, None], 'feature_1': [2, None, None]}
    """
    rows = [each if isinstance(each, list) else [] for each in vectors]
    return {
        f"feature_{at}": [row[at] if at < len(row) else None for row in rows]
        for at in range(max(map(len, rows), default=0))
    }
