"""The small classifiers that sit on top of a network’s features."""
