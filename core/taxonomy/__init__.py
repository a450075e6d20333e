"""Classes in a tree, and sets that take few of its nodes (Mortier 2023)."""
