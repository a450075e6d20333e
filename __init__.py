"""Shortlist: classifier uncertainty and set-valued prediction. The engine is `shortlist.core`."""
