"""Refusing an array that would be too large. Settings import this, so it imports no NumPy."""

from math import prod

from stochflow.errors import InputError


def check_product(most: int, remedy: str = "", **counts: int) -> None:
    """Without a remedy, the first count is named after the config key to lower.

    >>> check_product(100, draws=50, unknowns=3)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    stochflow.errors.InputError: draws times unknowns (50 × 3) are limited to 100; lower ... to 33
    """
    if prod(counts.values()) > most:
        key, others = next(iter(counts)), list(counts.values())[1:]
        sizes = " × ".join(f"{count:,}" for count in counts.values())
        remedy = remedy or f"lower `{key}` to {most // prod(others):,}"
        raise InputError(f"{' times '.join(counts)} ({sizes}) are limited to {most:,}; {remedy}")
