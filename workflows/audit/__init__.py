"""Auditing a dataset, for the page, the command and the report alike."""
