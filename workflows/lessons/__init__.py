"""The Learn page's lessons. Each module has a `study` that gives the numbers, and a `LESSON`."""
