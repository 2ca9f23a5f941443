"""From a step's settings to a model that is ready to run."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from stochflow.errors import InputError, closest, listed
from stochflow.numerics.arrays import Array
from stochflow.runtime.files import fingerprint
from stochflow.runtime.models.function import Function
from stochflow.runtime.models.program import Program
from stochflow.runtime.models.runner import Runner, Solver
from stochflow.runtime.models.settings import Running
from stochflow.runtime.models.stand_in import StandIn
from stochflow.runtime.models.trail import TRAILS, Trail
from stochflow.runtime.step import Step

if TYPE_CHECKING:
    from stochflow.runtime.reading.table import Table

VALUES_PER_CALL = 4_000_000


class UserModel:
    """The model under one of a study's keys. The step's settings must hold those of `Running`."""

    def __init__(self, step: Step, key: str = "model") -> None:
        own = {name: step.settings[name] for name in Running.model_fields}
        self.step, self.key = step, key
        self.settings = settings = Running.model_validate(own | {"model": step.settings[key]})
        model = settings.model
        timeout = model.timeout or settings.timeout
        self.solver: Solver
        if model.function:
            self.solver = Function(*model.source, timeout)
        elif model.study:
            self.solver = StandIn(model.study, step.inputs[key])
        else:
            self.solver = Program(
                model, settings.files or [], step.cache / "scratch" / f"{step.name}-{key}", timeout
            )

    def data(self, table: "Table", filled: Sequence[str]) -> dict[str, Array]:
        """The table's columns for the arguments that are not `filled` otherwise. Gaps are NaN."""
        from stochflow.runtime.reading.values import numbers  # imports pandas, which is slow

        rename, known = self.settings.rename, {name.casefold() for name in table.columns}
        wanted = [name for name in self.solver.arguments if name not in filled]
        wanted = [name for name in wanted if name in rename or name.casefold() in known]
        missing = set(self.solver.arguments) - {*filled, *wanted, *self.solver.optional}
        self._refuse_missing(missing, [*filled, *table.columns])
        return {name: numbers(table, table.name(rename.get(name, name))) for name in wanted}

    def runner(
        self,
        names: Sequence[str],
        constants: Mapping[str, float],
        data: Mapping[str, Array] | None = None,
        *,
        inputs: Sequence[str] = (),
        may_ignore: bool = False,
        allows_nonfinite: bool = False,
    ) -> Runner:
        """A point holds the parameters in `names`, and then the columns named in `inputs`.

        The model must take every parameter, unless it `may_ignore` some.
        """
        solver, settings, data = self.solver, self.settings, dict(data or {})
        places: dict[str, int | slice] = {name: len(names) + k for k, name in enumerate(inputs)}
        places |= {new: places[old] for new, old in settings.rename.items() if old in places}
        if inputs:
            places["inputs"] = slice(len(names), len(names) + len(inputs))
        places |= {name: k for k, name in enumerate(names)}
        taken = {*solver.arguments, *([*names, *constants] if solver.takes_any else [])}
        offered = [*places, *constants, *data]
        self._refuse_missing(taken - {*offered, *solver.optional}, offered)
        if not may_ignore and (
            unused := [each for each in [*names, *constants] if each not in taken]
        ):
            raise InputError(
                f"the parameter `{unused[0]}` is not used by {solver.label}, whose arguments are "
                f"{', '.join(solver.arguments) or 'none'}; correct its name, or remove it"
            )
        columns = {
            name: place for name, place in places.items() if name in taken and name not in constants
        }
        constants = {name: value for name, value in constants.items() if name in taken}
        vectorized = bool(settings.model.study or (settings.model.function and settings.vectorized))
        rows = max(map(len, data.values()), default=1)
        return Runner(
            solver,
            columns,
            constants,
            data,
            vectorized,
            batch=max(min(settings.batch, VALUES_PER_CALL // rows), 1) if vectorized else 1,
            on_failure=self.step.settings.get("on_failure"),
            allows_nonfinite=allows_nonfinite,
            trail=Trail(self.step.cache / TRAILS) if isinstance(solver, Function) else None,
            cache=self.step.cache
            / "runs"
            / self._identity([columns, constants, [*names, *inputs]], data),
        )

    def _refuse_missing(self, missing: set[str], offered: Sequence[str]) -> None:
        if missing:
            name = min(missing, key=self.solver.arguments.index)
            close = closest(name, (each for each in offered if each not in self.solver.arguments))
            remedy = "name a study under `inputs`" if name == "inputs" else "add it to `parameters`"
            raise InputError(
                f"nothing fills the argument `{name}` of {self.solver.label}; "
                + (f"if `{close}` is meant, give them one name" if close else remedy)
                + f" (there are {listed(offered) or 'none'}; `rename` maps a column to an argument)"
            )

    def _identity(self, arguments: object, data: Mapping[str, Array]) -> str:
        """Of all that decides a run's outputs, besides its point."""
        settings = self.settings
        files = [self.step.inputs[self.key]] if settings.model.study else settings.model_files
        files = [*files, *(self.solver.imported if isinstance(self.solver, Function) else [])]
        model = settings.model.model_dump(mode="json", exclude={"timeout", "cores"})
        described = [
            model,
            settings.vectorized,
            arguments,
            list(data),
            list(map(fingerprint, files)),
        ]
        content = [
            json.dumps(described, default=repr).encode(),
            *(each.tobytes() for each in data.values()),
        ]
        return hashlib.sha256(b"".join(content)).hexdigest()[:24]
