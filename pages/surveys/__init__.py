"""The Surveys page."""
