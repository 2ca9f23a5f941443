"""Saying in one sentence what pydantic found wrong with a value."""

import re
from collections.abc import Sequence

from pydantic_core import ErrorDetails

from stochflow.errors import suggestion

SILENT = "", "[key]"
WANTED = {
    "float_parsing float_type": "write a number such as 0.5 or 73e9, with no unit or comma",
    "int_parsing int_type int_from_float": "write a whole number such as 20 or 1e4",
    "int_parsing_size": "it is too large",
    "bool_parsing bool_type": "write true or false",
    "string_type": "write one name or word",
    "path_type": "write the path of one file",
    "list_type tuple_type": "write a list, as in [a, b]",
    "dict_type model_type": "write keys and their values, as in {key: value}",
}


def mistake(subject: str, location: Sequence[int | str], error: ErrorDetails) -> str:
    """`location` leads from the subject to the value. A blank in it is the tag of a union."""
    keys = ".".join(key for key in location if isinstance(key, str) and key.strip() not in SILENT)
    if error["type"] == "missing" and isinstance(location[-1], str):
        return f"{subject}: the key `{keys}` is missing; add it"
    place = f"{subject}, key `{keys}`" if keys else subject
    if error["type"] == "value_error":
        return f"{place}: {error['ctx']['error']}"
    return f"{place}: {shown(error['input'])} will not do; {_remedy(error)}"


def shown(value: object) -> str:
    text = "an empty value" if value is None else repr(value)
    return text if len(text) <= 60 else f"{text[:59]}…"


def _remedy(error: ErrorDetails) -> str:
    kind, context = error["type"], error.get("ctx", {})
    if kind == "literal_error":
        return suggestion(error["input"], re.findall("'([^']*)'", context["expected"]))
    if kind == "missing":
        return "the list is too short"
    if kind == "too_short":
        return f"give at least {context['min_length']:,}"
    if kind == "too_long":
        return f"give at most {context['max_length']:,}"
    if kind == "less_than_equal":
        return f"the limit is {context['le']:,}"
    own = re.sub(r"^\w+ should", "it should", error["msg"])
    return next((text for kinds, text in WANTED.items() if kind in kinds.split()), own)
