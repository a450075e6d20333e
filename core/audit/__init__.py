"""What scores say about a dataset: its ambiguity, its look-alike classes and its labels."""
