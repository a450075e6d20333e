"""Widgets that pages share, session state and text escaping."""
