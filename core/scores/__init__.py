"""`Scores`, the checks on its input, and the ways in which its numbers are stored."""
