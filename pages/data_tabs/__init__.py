"""The tabs of the Data and models page."""
