"""Widgets for choosing a model, a rule, a name and the like."""
