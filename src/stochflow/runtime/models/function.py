"""A Python function as a model."""

import faulthandler
import signal
import sys
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from inspect import Parameter, signature
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from stochflow.errors import InputError, listed, suggestion
from stochflow.runtime.models.outputs import RunError, RunTimeoutError

GRACE_SECONDS = 5


class _Alarm(BaseException):
    """No `except Exception` in the user's code catches it."""


@cache
def _module(file: Path) -> tuple[ModuleType, list[Path]]:
    """With the user's own files that it imports.

    It is compiled afresh: Python's cached bytecode misses an edit within the same second.
    """
    scripts = str(Path(sys.argv[0]).parent)  # ours, which mpi4py puts first
    sys.path[:] = [*(each for each in sys.path if each != scripts), str(file.resolve().parent)]
    before = set(sys.modules)
    module = sys.modules[f"model_{file.stem}"] = ModuleType(f"model_{file.stem}")
    module.__file__ = str(file.resolve())
    sys.dont_write_bytecode = True
    faulthandler.enable(sys.__stderr__ or sys.stderr)
    try:
        exec(compile(file.read_bytes(), file, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"{file} cannot be loaded; correct it\n{_account(error)}") from None
    return module, sorted(_users_files(before).values())


def _users_files(before: set[str]) -> dict[str, Path]:
    """Of the modules that were loaded since, those that are neither ours nor installed."""
    files = {name: getattr(sys.modules[name], "__file__", None) for name in {*sys.modules} - before}
    installed = sys.prefix, sys.base_prefix, str(Path(__file__).parents[2])
    return {
        name: Path(file) for name, file in files.items() if file and not file.startswith(installed)
    }


@contextmanager
def own_imports() -> Iterator[None]:
    """Forget the users' modules afterwards: another study may have others of the same names."""
    paths, before = list(sys.path), set(sys.modules)
    try:
        yield
    finally:
        for name in _users_files(before):
            del sys.modules[name]
        sys.path[:] = paths
        _module.cache_clear()


def _account(error: BaseException) -> str:
    """The traceback from the user's own code on."""
    trace = error.__traceback__
    return "".join(traceback.format_exception(type(error), error, trace and trace.tb_next)).strip()


@contextmanager
def _time_limit(seconds: float | None) -> Iterator[None]:
    def interrupt(*_: object) -> None:
        raise _Alarm

    if seconds is None:
        yield
        return
    signal.signal(signal.SIGALRM, interrupt)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    # Compiled code may never come back to Python to see the signal.
    faulthandler.dump_traceback_later(
        seconds + GRACE_SECONDS, file=sys.__stderr__ or sys.stderr, exit=True
    )
    try:
        yield
    except _Alarm:
        raise RunTimeoutError(seconds) from None
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        faulthandler.cancel_dump_traceback_later()


class Function:
    def __init__(self, file: Path, name: str, timeout: float | None) -> None:
        module, self.imported = _module(file)
        functions = {key: value for key, value in vars(module).items() if callable(value)}
        if name not in functions:
            public = [key for key in functions if not key.startswith("_")]
            remedy = suggestion(name, public, f"it has {listed(public) or 'none'}", "`")
            raise InputError(f"{file} has no function `{name}`; {remedy}")
        self.function: Callable[..., Any] = functions[name]
        self.label, self.timeout = f"{file.name}:{name}", timeout
        listed_arguments = signature(self.function).parameters.values()
        named = [
            each
            for each in listed_arguments
            if each.kind not in (Parameter.VAR_KEYWORD, Parameter.VAR_POSITIONAL)
        ]
        self.arguments = [each.name for each in named]
        self.optional = [each.name for each in named if each.default is not Parameter.empty]
        self.takes_any = any(each.kind is Parameter.VAR_KEYWORD for each in listed_arguments)

    def __call__(self, arguments: Mapping[str, Any]) -> Any:
        with _time_limit(self.timeout), np.errstate(all="ignore"):
            try:
                return self.function(**arguments)
            except (Exception, SystemExit) as error:
                raise RunError(f"it raised {type(error).__name__}\n{_account(error)}") from None
