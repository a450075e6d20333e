"""Making a model, from labelled photos or from a checklist."""
