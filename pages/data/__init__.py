"""The Data and models page and its tabs."""
