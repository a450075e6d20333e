"""When two names mean one class or one species."""
