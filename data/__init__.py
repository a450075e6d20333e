"""Files to and from `Scores`; images, examples, and the workspace on disk."""

from shortlist.data.array_files import write_scores
from shortlist.data.model_folders import read_heads
from shortlist.data.score_files import read_scores
from shortlist.data.taxonomy_files import read_taxonomy

__all__ = ["read_heads", "read_scores", "read_taxonomy", "write_scores"]
