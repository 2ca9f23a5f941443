"""A block's result as bytes and back, without pickle, whose loading can run any code."""

import json
import sys
from dataclasses import fields, is_dataclass
from io import BytesIO
from typing import Any

import numpy as np
from numpy.lib.format import read_array, write_array


def pack(value: Any) -> bytes:
    """A line of JSON that describes the value, and then its arrays."""
    arrays = BytesIO()

    def described(part: Any) -> Any:
        if isinstance(part, np.ndarray | np.generic):
            write_array(arrays, np.asarray(part), allow_pickle=False)
            return {"array" if isinstance(part, np.ndarray) else "scalar": None}
        if is_dataclass(part):
            values = [described(getattr(part, field.name)) for field in fields(part)]
            return {f"{type(part).__module__}:{type(part).__name__}": values}
        if isinstance(part, tuple | dict):
            items = part.items() if isinstance(part, dict) else part
            return {type(part).__name__: [described(each) for each in items]}
        return [described(each) for each in part] if isinstance(part, list) else part

    return json.dumps(described(value)).encode() + b"\n" + arrays.getvalue()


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
        if not (isinstance(kind, type) and is_dataclass(kind)):
            raise ValueError(f"{name} is no result of a block")
        return kind(*built(values))

    return built(json.loads(stream.readline()))
