"""Charts of a model's confidence: how true it is, and when to refuse."""
