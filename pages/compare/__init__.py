"""The Compare page and its tabs."""
