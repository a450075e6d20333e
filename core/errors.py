"""The one exception that means "this input cannot be used"."""


class InputError(ValueError):
    """Bad input. The message names the cause and the remedy, and is fit to show to a user."""
