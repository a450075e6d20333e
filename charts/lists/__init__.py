"""Charts of lists: their lengths, errors and promises."""
