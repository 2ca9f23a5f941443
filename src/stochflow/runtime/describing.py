"""The lines in which `stochflow check` says what it understood."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from stochflow.errors import listed
from stochflow.numerics.arrays import Array
from stochflow.runtime.models.runner import Runner
from stochflow.runtime.reading.table import Table
from stochflow.runtime.settings import Settings
from stochflow.runtime.step import Step
from stochflow.runtime.tables import write_matrix
from stochflow.runtime.words import counted

MOST_ARGUMENTS = 30


def keys_of(step: Step, group: type[Settings]) -> Step:
    """The step as a rule would hand it to a script, with one group of keys."""
    return replace(step, settings={key: step.settings[key] for key in group.model_fields})


def hand_on(step: Step, names: Sequence[str], values: Array, draws: int) -> None:
    """A few rows that stand for a study's samples, for the studies that read them."""
    write_matrix(step.outputs["handed_on"], names, values, draws=draws)


def span(values: Array) -> str:
    if not (known := values[~np.isnan(values)]).size:
        return "no values"
    gaps = f", {values.size - known.size:,} missing" * (known.size < values.size)
    return f"{known.min():.6g} to {known.max():.6g}{gaps}"


def sides(shape: Sequence[int]) -> str:
    return " × ".join(f"{side:,}" for side in shape)


def law(value: Any) -> str:
    """A distribution or a constant, as a config writes it."""
    if not isinstance(value, Mapping):
        return f"{value:.7g}"
    ((family, numbers),) = value.items()
    return f"{family} [{', '.join(f'{each:.7g}' for each in numbers)}]".replace("1e+300", "inf")


def describe_table(
    table: Table, uses: Mapping[str, str], reasons: Mapping[str, str] | None = None, name: str = ""
) -> Iterator[str]:
    """By column, its use or the reason why it has none. Columns that share one share a line."""
    size = f"{counted(len(table), 'row')}, {counted(len(table.columns), 'column')}"
    yield f"{name or table.path}: {size}"
    groups: dict[str, list[str]] = {use: [] for use in uses.values()}
    for column in table.columns:
        is_empty = table.columns[column].null_count == len(table)
        reason = (reasons or {}).get(column, "is empty" if is_empty else "nothing asks for it")
        unit = table.unit(column)
        label = f"'{column}'" + f" in {unit}" * (unit not in column)
        groups.setdefault(uses.get(column, f"passed over ({reason})"), []).append(label)
    yield from (f"  {use}: {listed(labels)}" for use, labels in groups.items() if labels)


def argument_columns(
    table: Table, data: Mapping[str, Array], rename: Mapping[str, str]
) -> dict[str, str]:
    """The uses of the columns that fill a model's arguments."""
    return {table.name(rename.get(name, name)): f"argument `{name}`" for name in data}


def describe_model(
    runner: Runner, parameters: Mapping[str, Any], others: str = "", key: str = "model"
) -> Iterator[str]:
    """`others` is what fills an argument that varies, or is constant, and is no parameter."""
    yield f"{key}: {runner.solver.label}"
    names = list(dict.fromkeys([*runner.solver.arguments, *runner.columns, *runner.constants]))
    for name in names[:MOST_ARGUMENTS]:
        if name in parameters:
            source = law(parameters[name])
        elif name in runner.data:
            source = f"a column, {span(runner.data[name])}"
        else:
            source = others if name in {*runner.columns, *runner.constants} else "its default"
        yield f"  {name} = {source}"
    if len(names) > MOST_ARGUMENTS:
        yield f"  and {counted(len(names) - MOST_ARGUMENTS, 'more argument')}"
