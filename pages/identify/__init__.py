"""The Identify page and its parts."""
