"""The tabs of the Audit page."""
