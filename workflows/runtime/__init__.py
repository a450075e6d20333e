"""Background work, its progress and faults, and how the server is hosted."""
