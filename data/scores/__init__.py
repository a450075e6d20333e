"""A reader for each kind of score file."""
