"""The four tabs of the Compare page."""
