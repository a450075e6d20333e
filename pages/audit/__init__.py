"""The Audit page and its tabs."""
