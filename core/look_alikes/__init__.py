"""Sorting photos that have no model: by one another, and by the names given so far."""
