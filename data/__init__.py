"""Score files, photos, example datasets and the workspace on disk. The names below are public."""

from shortlist.data.array_files import write_scores
from shortlist.data.score_files import read_scores

__all__ = ["read_scores", "write_scores"]
