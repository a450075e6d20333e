"""When to give no answer."""
