"""The rules that turn scores into sets."""
