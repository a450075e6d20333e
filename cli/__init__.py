"""The `shortlist` command: one module per subcommand."""
