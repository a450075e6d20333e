"""Charts of a whole dataset: its map, its look-alike classes and its counts."""
