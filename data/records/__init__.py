"""What people have said about photos, in one database. docs/formats.md describes it."""
