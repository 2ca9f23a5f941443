"""Mass, stiffness and damping matrices from the files of finite-element programs."""

import re
from math import prod
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from scipy import io, sparse

from stochflow.dynamics.part_settings import Matrix
from stochflow.errors import InputError
from stochflow.runtime.reading.limits import MOST_CELLS, check_archive, check_bytes

MOST_DOF, ASYMMETRY = 2_000_000, 1e-6
USUAL_NAMES = {"stiffness": "k", "mass": "m", "damping": "c", "structural damping": "d"}
HARWELL_BOEING = {".rsa", ".rua", ".rra", ".hb", ".rb"}


def read_matrices(given: Matrix, role: str) -> list[Any]:
    """One symmetric sparse matrix per specimen. A single row or column is a diagonal."""
    if given.rows:
        return [_checked(np.array(given.rows), f"its {role}")]
    return [
        _checked(_read(path, given.name, role), f"its {role}, {path},") for path in given.file or []
    ]


def _read(path: Path, name: str | None, role: str) -> Any:
    suffixes = {each.lower() for each in path.suffixes}
    try:
        if suffixes & {".mtx", ".mm"}:
            rows, columns, entries, *_ = io.mminfo(path)
            _check_size(max(rows, columns), entries)
            return io.mmread(path, spmatrix=False)
        check_bytes(path.stat().st_size)
        if suffixes & HARWELL_BOEING:
            return _harwell_boeing(path.read_text("latin-1").splitlines())
        if ".mat" in suffixes:
            return _chosen(_matlab(path), name, role)
        if ".npy" in suffixes:
            return np.load(path, allow_pickle=False)
        if ".npz" in suffixes:
            check_archive(path)
            with np.load(path, allow_pickle=False) as arrays:
                return (
                    sparse.load_npz(path)
                    if "format" in arrays
                    else _chosen(dict(arrays), name, role)
                )
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except MemoryError:
        raise InputError(f"{path} does not fit in memory; condense it") from None
    except (
        ValueError,
        IndexError,
        OSError,
        EOFError,
        BadZipFile,
        NotImplementedError,
        io.matlab.MatReadError,
    ) as error:
        raise InputError(
            f"{path} cannot be read ({str(error)[:100]}); export it again, as Matrix Market or "
            "with MATLAB's save -v7"
        ) from None
    return _table(path)


def _check_size(dof: int, entries: int) -> None:
    if dof > MOST_DOF or entries > MOST_CELLS:
        raise InputError(
            f"it is past the limit of {MOST_DOF:,} dof or {MOST_CELLS:,} entries; condense it"
        )


def _table(path: Path) -> Any:
    from stochflow.runtime.reading.settings import TableFormat
    from stochflow.runtime.reading.table import read_table  # slow to import
    from stochflow.runtime.reading.values import literal_numbers

    table = read_table(path, TableFormat(header=0))
    rows = np.column_stack([literal_numbers(table, name) for name in table.columns])
    return rows[:, :-1] if np.isnan(rows[:, -1]).all() else rows  # lines may end in a separator


def _matlab(path: Path) -> dict[str, Any]:
    for _, shape, kind in io.whosmat(path):
        _check_size(0, 0 if kind == "sparse" else prod(shape))
    variables = io.loadmat(path, simplify_cells=True, spmatrix=False)
    if isinstance(problem := variables.get("Problem"), dict):  # the SuiteSparse collection's form
        return {"A": problem["A"]}
    return {
        name: value
        for name, value in variables.items()
        if sparse.issparse(value)
        or (not name.startswith("__") and np.asarray(value).dtype.kind in "iufc")
    }


def _chosen(variables: dict[str, Any], name: str | None, role: str) -> Any:
    usual = [key for key in variables if key.lower() in (role, USUAL_NAMES[role])]
    found = [name] if name else usual or list(variables)
    if len(found) != 1 or found[0] not in variables:
        raise InputError(
            f"it holds {', '.join(variables) or 'no matrix'}; name the {role} with "
            f"{{file: …, name: …}}"
        )
    return variables[found[0]]


def _harwell_boeing(lines: list[str]) -> Any:
    """SciPy reads neither the symmetric kind nor fields that touch."""
    counts, (kind, rows, columns, entries, *_) = (
        list(map(int, lines[1].split())),
        lines[2].upper().split(),
    )
    if not re.fullmatch("R[SUR]A", kind):
        raise ValueError(f"its type {kind} is not real and assembled")
    start, fields = 4 + (len(counts) > 4 and counts[4] > 0), []
    forms, sizes = (
        re.findall(r"\([^)]*\)", lines[3].upper()),
        [int(columns) + 1, *[int(entries)] * 2],
    )
    for count, form, size in zip(counts[1:4], forms, sizes, strict=False):
        block, start = (
            [line.upper().replace("D", "E") for line in lines[start : start + count]],
            start + count,
        )
        if (
            len(cells := " ".join(block).split()) != size
        ):  # SciPy itself writes other widths than it states
            each, width = map(int, re.findall(r"(\d+)[IEDFG](\d+)", form)[0])
            cells = [line[k * width : (k + 1) * width] for line in block for k in range(each)]
        fields.append(cells[:size])
    pointers, indices = (np.array(each, dtype=int) - 1 for each in fields[:2])
    values: Any = np.array(fields[2], dtype=float)
    matrix: Any = sparse.csc_array((values, indices, pointers), (int(rows), int(columns)))
    matrix.check_format()
    return matrix + matrix.T - sparse.diags_array(matrix.diagonal()) if kind[1] == "S" else matrix


def _checked(matrix: Any, place: str) -> Any:
    if not sparse.issparse(matrix):
        matrix = np.atleast_2d(matrix)
    if matrix.dtype.kind not in "iuf" or matrix.ndim != 2:
        raise InputError(
            f"{place} is not a real matrix; give an imaginary part as `structural_damping`"
        )
    if max(matrix.shape) > MOST_DOF:
        raise InputError(f"{place} has over {MOST_DOF:,} dof; condense it")
    matrix = sparse.csr_array(matrix, dtype=float)
    if min(matrix.shape) == 1:
        matrix = sparse.diags_array(matrix.toarray().ravel(), format="csr")
    if matrix.shape[0] != matrix.shape[1]:
        raise InputError(
            f"{place} is {matrix.shape[0]} × {matrix.shape[1]}; give a square matrix, without "
            "labels"
        )
    if not np.isfinite(matrix.data).all():
        raise InputError(f"{place} has entries that are missing or not finite; complete it")
    difference, roots = (matrix - matrix.T).tocoo(), np.sqrt(abs(matrix.diagonal()))
    excess = abs(difference.data) - ASYMMETRY * roots[difference.row] * roots[difference.col]
    if excess.size and excess.max() > 1e-14 * roots.max() ** 2:
        row, column = (int(each[excess.argmax()]) for each in (difference.row, difference.col))
        raise InputError(
            f"{place} is not symmetric: entry ({row + 1}, {column + 1}) is "
            f"{matrix[row, column]:g} and its "
            f"mirror {matrix[column, row]:g}; if it is one triangle, mark it symmetric or add the "
            "other"
        )
    return (matrix + matrix.T) / 2
