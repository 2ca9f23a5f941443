"""Errors that users can act on. Each message is one sentence: the place, the cause, the remedy."""

ERROR_MARK = "Error: "
QUOTE_MARK = "  | "  # starts each line of a model's own error output, below the sentence


class InputError(ValueError):
    """The config or the data cannot be used as they are."""


class ConvergenceError(InputError):
    """A method found no solution for these data."""


def as_printed(error: BaseException) -> str:
    sentence, *quoted = str(error).split("\n")
    return f"\n{QUOTE_MARK}".join([f"{sentence}.", *quoted])
