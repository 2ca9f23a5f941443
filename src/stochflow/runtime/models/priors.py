"""Distributions as a config writes them: `{uniform: [0, 1]}`, or a bare number for a constant."""

from collections.abc import Callable
from inspect import signature
from math import isfinite, isnan
from typing import Annotated, Any

from pydantic import BeforeValidator

from stochflow.errors import suggestion

# Each family's numbers, by name, and what they must meet.
FAMILIES: dict[str, tuple[str, Callable[..., bool]]] = {
    "uniform": ("low < high", lambda low, high: low < high),
    "normal": ("std > 0", lambda mean, std: std > 0),
    "loguniform": ("0 < low < high", lambda low, high: 0 < low < high),
    "lognormal": ("mean > 0 and std > 0", lambda mean, std: mean > 0 and std > 0),
    "truncnormal": (
        "std > 0 and low < high, within 30 std of the mean",
        lambda mean, std, low, high: (
            std > 0 and low < high and max(low - mean, mean - high) < 30 * std
        ),
    ),
    "halfnormal": ("scale > 0", lambda scale: scale > 0),
    "triangular": (
        "low ≤ mode ≤ high and low < high",
        lambda low, mode, high: low <= mode <= high and low < high,
    ),
    "beta": ("a > 0, b > 0 and low < high", lambda a, b, low=0, high=1: min(a, b, high - low) > 0),
    "gamma": ("shape > 0 and scale > 0", lambda shape, scale: min(shape, scale) > 0),
    "weibull": ("shape > 0 and scale > 0", lambda shape, scale: min(shape, scale) > 0),
    "exponential": ("mean > 0", lambda mean: mean > 0),
    "gumbel": ("scale > 0", lambda mode, scale: scale > 0),
}


def _number(value: Any, may_be_infinite: bool = False) -> float:
    try:
        number = float(str(value).replace("−", "-").lower().replace(".inf", "inf"))
    except ValueError:
        raise ValueError(
            f"{str(value)[:60]!r} is not a number; write one, or a distribution such as "
            "{uniform: [0, 1]}"
        ) from None
    if isnan(number) or not (isfinite(number) or may_be_infinite):
        raise ValueError(f"{number} is not finite; write a number")
    return number


def _family(written: Any) -> str:
    family = "".join(filter(str.isalpha, str(written).lower()))
    if family not in FAMILIES:
        remedy = suggestion(family, FAMILIES, quote="`")
        raise ValueError(f"there is no distribution `{written}`; {remedy}")
    return family


def _distribution(value: Any) -> float | dict[str, list[float]]:
    if not isinstance(value, dict):
        return _number(value)
    if len(value) != 1:
        raise ValueError("write one distribution, such as {uniform: [0, 1]}")
    ((written, given),) = value.items()
    condition, holds = FAMILIES[family := _family(written)]
    names = list(signature(holds).parameters)
    form = f"{{{family}: [{', '.join(names)}]}}"
    given = given if isinstance(given, list) else [given]
    if len(given) not in {len(names), len(names) - len(holds.__defaults__ or ())}:
        raise ValueError(f"write it as {form}")
    numbers = [_number(each, family == "truncnormal" and k > 1) for k, each in enumerate(given)]
    if not holds(*numbers):
        raise ValueError(f"{form} needs {condition}; correct {given}")
    return {family: [min(max(number, -1e300), 1e300) for number in numbers]}  # JSON has no infinity


Distribution = Annotated[float | dict[str, list[float]], BeforeValidator(_distribution)]


def _parameter(value: Any) -> Any:
    """A whole number stays one, for a solver that reads a count."""
    return value if type(value) is int else _distribution(value)


Parameters = dict[str, Annotated[int | float | dict[str, list[float]], BeforeValidator(_parameter)]]


def uncertain(parameters: Parameters) -> list[str]:
    return [name for name, law in parameters.items() if isinstance(law, dict)]
