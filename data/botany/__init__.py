"""Checklists, photo tables and taxonomies."""
