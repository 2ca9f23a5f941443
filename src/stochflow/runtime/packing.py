"""A block's result as bytes and back, without pickle, whose loading can run any code."""

import json
import sys
from dataclasses import fields, is_dataclass
from io import BytesIO
from typing import Any

import numpy as np
from numpy.lib.format import read_array, write_array


def _is_record(kind: Any) -> bool:
    return isinstance(kind, type) and (is_dataclass(kind) or hasattr(kind, "_fields"))


def _described(part: Any, arrays: list[Any]) -> Any:
    """As JSON holds it, with its arrays put on the list."""
    if isinstance(part, np.ndarray | np.generic):
        arrays.append(np.asarray(part))
        return {"array" if isinstance(part, np.ndarray) else "scalar": None}
    if _is_record(type(part)):
        values = (
            list(part)
            if isinstance(part, tuple)
            else [getattr(part, each.name) for each in fields(part)]
        )
        return {f"{type(part).__module__}:{type(part).__name__}": _described(values, arrays)}
    if isinstance(part, tuple | dict):
        items = part.items() if isinstance(part, dict) else part
        return {type(part).__name__: _described(list(items), arrays)}
    return [_described(each, arrays) for each in part] if isinstance(part, list) else part


def size(value: Any) -> int:
    """About that of the bytes, without making them."""
    arrays: list[Any] = []
    return len(json.dumps(_described(value, arrays))) + sum(each.nbytes for each in arrays)


def pack(value: Any) -> bytes:
    """A line of JSON that describes the value, and then its arrays."""
    arrays, content = list[Any](), BytesIO()
    content.write(json.dumps(_described(value, arrays)).encode() + b"\n")
    for each in arrays:
        write_array(content, each, allow_pickle=False)
    return content.getvalue()


def unpack(content: bytes) -> Any:
    stream = BytesIO(content)

    def built(part: Any) -> Any:
        if not isinstance(part, dict):
            return [built(each) for each in part] if isinstance(part, list) else part
        ((name, values),) = part.items()
        if name in ("array", "scalar"):
            return read_array(stream)[... if name == "array" else ()]
        if name in ("tuple", "dict"):
            return (tuple if name == "tuple" else dict)(built(values))
        module, _, name = name.partition(":")
        kind: Any = getattr(sys.modules[module], name) if module.startswith("stochflow.") else None
        if not _is_record(kind):
            raise ValueError(f"{name} is no result of a block")
        return kind(*built(values))

    return built(json.loads(stream.readline()))
