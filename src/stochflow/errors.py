"""Errors that users can act on. Each message is one sentence: the place, the cause, the remedy."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches

ERROR_MARK = "Error: "
QUOTE_MARK = "  | "  # starts each line of a model's own error output, below the sentence


class InputError(ValueError):
    """The config or the data cannot be used as they are."""


class ConvergenceError(InputError):
    """A method found no solution for these data."""


def as_printed(error: BaseException) -> str:
    sentence, *quoted = str(error).split("\n")
    return f"\n{QUOTE_MARK}".join([f"{sentence}.", *quoted])


def listed(names: Iterable[object], most: int = 12, quote: str = "") -> str:
    """The first few names.

    >>> listed(range(5), 3)
    '0, 1, 2, …'
    """
    every = list(names)
    return ", ".join(f"{quote}{name}{quote}" for name in every[:most]) + ", …" * (len(every) > most)


def closest(wrong: object, known: Iterable[str], likeness: float = 0.65) -> str | None:
    """The known name that was probably meant, whatever the letter case."""
    folded = {name.casefold(): name for name in known}
    close = get_close_matches(str(wrong)[:200].casefold(), folded, 1, cutoff=likeness)
    return folded[close[0]] if close else None


def suggestion(wrong: object, known: Collection[str], otherwise: str = "", quote: str = "'") -> str:
    """The remedy for a name that is not known.

    >>> suggestion("Lenear", ["mean", "linear"]), suggestion("cubic", ["mean", "linear"])
    ("write 'linear' if that is meant", "choose from 'mean', 'linear'")
    """
    if meant := closest(wrong, known):
        return f"write {quote}{meant}{quote} if that is meant"
    return otherwise or f"choose from {listed(known, quote=quote)}"
