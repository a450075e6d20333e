"""The one exception that means "this input cannot be used"."""


class InputError(ValueError):
    """Raised for input that cannot be used. It is a `ValueError`.

    The message names the cause and the remedy, and is fit to show to a user.

    Examples:
        >>> try:
        ...     Scores([[0.9, 0.9]])
        ... except InputError as error:
        ...     "Row 1" in str(error)
        True
    """
