"""Errors that users can act on. Each message is one sentence: the place, the cause, the remedy."""

ERROR_MARK = "Error: "


class InputError(ValueError):
    """The config or the data cannot be used as they are."""


class ConvergenceError(InputError):
    """A method found no solution for these data."""
