"""The user's model as a calibration problem: run for each specimen, on all ranks."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from stochflow.calibration.fits import Fit, plan_fits
from stochflow.calibration.methods.adaptive import adaptive
from stochflow.calibration.methods.glue import Glue
from stochflow.calibration.methods.likelihood import Likelihood
from stochflow.calibration.methods.marginal import marginal
from stochflow.calibration.methods.metropolis import metropolis
from stochflow.calibration.methods.problem import Problem, Sampler
from stochflow.calibration.settings import MOST_SAMPLED_VALUES, Fitting
from stochflow.calibration.specimens import read_specimens
from stochflow.errors import InputError
from stochflow.numerics.arrays import Array
from stochflow.numerics.distributions import Independent
from stochflow.numerics.limits import check_product
from stochflow.runtime.models.opening import VALUES_PER_CALL, UserModel
from stochflow.runtime.models.outputs import Runs, base_name
from stochflow.runtime.models.runner import Runner
from stochflow.runtime.models.sharing import Evaluate, lead_runs
from stochflow.runtime.reading.names import find_name
from stochflow.runtime.reading.table import read_table
from stochflow.runtime.step import Step

SECONDS_PER_RUN, SECONDS_PER_OUTPUT = 1e-3, 1e-6
"""What a run must cost to be worth keeping on disk."""


def _output_places(names: Sequence[str], observed: Mapping[str, str | None], rows: int) -> Array:
    """Among a run's outputs, the one for each row of each column. A lone number serves all rows."""
    outputs: dict[str, list[int]] = {}
    for place, name in enumerate(names):
        outputs.setdefault(base_name(name), []).append(place)
    places = []
    for column, wanted in observed.items():
        name = next(iter(outputs))
        if wanted or len(outputs) > 1:
            try:
                name = find_name(wanted or column, list(outputs), "the model has no output")
            except InputError as error:
                raise InputError(f"{error}, as in `observed: {{{column}: {name}}}`") from None
        if len(outputs[name]) not in (1, rows):
            raise InputError(
                f"the model's output '{name}' has {len(outputs[name]):,} values for {rows:,} rows "
                f"of '{column}'; return one per row, and a dict for several columns"
            )
        places.append(np.broadcast_to(outputs[name], rows))
    return np.concatenate(places)


@dataclass
class _Part:
    runner: Runner
    unknowns: list[int]
    observed: Mapping[str, str | None]
    rows: int
    names: list[str] = field(default_factory=list)

    def __call__(self, values: Array) -> Array:
        runs = self.runner(values[:, self.unknowns])
        if runs.names != self.names:
            self.places = _output_places(runs.names, self.observed, self.rows)
            self.names = runs.names
        return np.asarray(runs.values.take(self.places, axis=1))


@dataclass(frozen=True)
class _AllSpecimens:
    parts: Sequence[_Part]
    names: list[str]
    batch: int
    cache: Path

    def __call__(self, points: Array) -> Runs:
        first, *others = (part(points) for part in self.parts)
        return Runs(self.names, np.hstack([first, *others]) if others else first)


class Calibration:
    """Every rank builds the same one."""

    def __init__(self, step: Step, **changes: Any) -> None:
        self.step, self.model = step, UserModel(step)
        self.settings = settings = Fitting(
            **{key: step.settings[key] for key in Fitting.model_fields} | changes
        )
        self.laws = Independent.of(settings.parameters)
        self.table = table = read_table(settings.data, settings)
        self.data = self.model.data(table, list(settings.parameters))
        self.along, specimens = read_specimens(table, settings, self.data)
        self.fits = plan_fits(settings, specimens)
        unknowns = sum(len(fit.priors) for fit in self.fits)
        check_product(MOST_SAMPLED_VALUES, draws=step.settings.get("draws", 0), unknowns=unknowns)
        self.glue = Glue(
            settings.likelihood, settings.threshold, settings.exponent, settings.sampling
        )

    def fresh_cases(self) -> "Calibration":
        """The study on its `test` table, as one fit whose unknowns stand for those of any."""
        test = self.step.settings["test"]
        return Calibration(
            self.step, data=test, specimen=None, separate=None, holdout=0, along=None
        )

    def sampler(self, method: str) -> Sampler:
        named: dict[str, Sampler] = {"glue": self.glue, "adaptive": adaptive}
        return (named | {"marginal": marginal, "metropolis": metropolis})[method]

    def runner(self, rows: Array | slice = slice(None)) -> Runner:
        """Of the model on some of the table's rows."""
        data = {name: column[rows] for name, column in self.data.items()}
        return self.model.runner(self.laws.names, self.laws.constants, data, allows_nonfinite=True)

    def _runner(self, fit: Fit, tag: str) -> _AllSpecimens:
        parts = []
        for specimen, arguments in zip(fit.specimens, fit.arguments, strict=True):
            runner = self.runner(specimen.rows)
            unknowns = [fit.likelihood.prior.names.index(name) for name in arguments.values()]
            observed = {column: self.settings.observed[column] for column in specimen.readings}
            parts.append(_Part(runner, unknowns, observed, len(specimen.rows)))
        width, first = len(fit.likelihood.readings), parts[0].runner
        layout = [
            (each.runner.cache.name, each.unknowns, each.observed, each.rows) for each in parts
        ]
        batch = max(min(first.batch, VALUES_PER_CALL // width), 1)
        cache = first.cache / hashlib.sha256(repr(layout).encode()).hexdigest()[:16] / tag
        return _AllSpecimens(parts, list(map(str, range(width))), batch, cache)

    def lead(
        self,
        fit: Fit,
        likelihood: Likelihood,
        method: str,
        tag: str,
        main: Callable[[Problem], None],
    ) -> None:
        """Run `main` on the first rank. `tag` sets its kept runs apart from the step's others."""
        size = len(likelihood.prior.names)
        score = partial(self.glue.score, likelihood) if method == "glue" else likelihood.log

        def digest(points: Array, runs: Runs) -> Array:
            """A spare last column asks for the outputs themselves."""
            return runs.values if points.shape[1] > size else score(points, runs.values)

        def leader(evaluate: Evaluate) -> None:
            def outputs(values: Array) -> Array:
                return evaluate(np.c_[values, np.zeros(len(values))]).values

            most = self.settings.most_runs
            main(Problem(likelihood, outputs, most, lambda values: evaluate(values).values))

        worth = SECONDS_PER_RUN + SECONDS_PER_OUTPUT * len(likelihood.readings)
        lead_runs(self.step, self._runner(fit, tag), leader, worth, digest)
