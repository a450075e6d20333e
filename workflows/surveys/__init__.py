"""A day's photos, stored, named by a person with a model's help, and made into records."""
