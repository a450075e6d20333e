"""Adding datasets and models to the workspace, and taking them out."""
