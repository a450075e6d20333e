"""Files to and from `Scores`; images, examples, and the workspace on disk."""

from shortlist.data.botany.taxonomy_files import read_taxonomy
from shortlist.data.scores.array_files import write_scores
from shortlist.data.scores.score_files import read_scores
from shortlist.data.store.model_folders import read_heads
from shortlist.data.tables.saving import write_table

__all__ = ["read_heads", "read_scores", "read_taxonomy", "write_scores", "write_table"]
