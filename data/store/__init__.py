"""Everything that Shortlist keeps on disk."""
