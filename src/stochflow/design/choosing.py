"""From a study's settings to its ranking."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from stochflow.design.candidates import arguments, noise_of, wanted_designs
from stochflow.design.methods.emulator import FEWEST_RUNS, OF_SIGNAL, Emulation, emulate
from stochflow.design.methods.local import STEP, sensitivities
from stochflow.design.methods.priors import draw
from stochflow.design.methods.problem import Problem, Response
from stochflow.design.methods.ranking import (
    Goal,
    Ranking,
    check_global_size,
    most_sensors,
    rank_globally,
    rank_locally,
)
from stochflow.design.responses import Counted
from stochflow.design.settings import Choosing
from stochflow.design.unknowns import unknowns_of
from stochflow.errors import ConvergenceError, InputError, listed, suggestion
from stochflow.numerics.arrays import Array
from stochflow.numerics.limits import check_product
from stochflow.runtime import parallel, world
from stochflow.runtime.models.opening import UserModel
from stochflow.runtime.models.outputs import base_name
from stochflow.runtime.reading.table import read_table
from stochflow.runtime.step import Step

PROGRAM_STEP = 0.03  # a program may print only six digits
VECTORIZED_RUNS = 512  # cheap, and more likely to meet a narrow feature
DIRECT_RUNS, MOST_HOURS = 3_000_000, 2  # a usual study without a polynomial
MOST_POINTS, MOST_SENSITIVITIES, MOST_PAIRS = 256, 30_000_000, 20_000_000


class Chooser:
    """Every rank makes one, and goes through the same motions."""

    def __init__(self, step: Step) -> None:
        self.step, self.settings = step, Choosing(**step.settings)
        settings, table = self.settings, read_table(self.settings.candidates, self.settings)
        self.tables = {"model": table}
        self.sensors = wanted_designs(settings, table)
        users = {key: UserModel(step, key) for key in settings.models}
        solvers = [each.solver for each in users.values()]
        self.unknowns = unknowns_of(settings, solvers, step.inputs.get("prior"), step.rng(0))
        filled = [*self.unknowns.names, *self.unknowns.constants]
        self.data = arguments(users["model"], table, filled)
        self.noise = noise_of(settings.noise, settings.correlation, table, self.data)
        self.models = {"model": self._counted(users["model"], self.data, len(table))}
        if user := users.get("prediction"):
            if settings.targets:
                table = read_table(settings.targets, settings)
            else:  # as in `def tip(load, x=1.0)`, a default is meant, and no candidate's place
                filled += user.solver.optional
            self.tables["prediction"] = table
            self.models["prediction"] = self._counted(user, arguments(user, table, filled))
        self.method, self.emulations = settings.method, dict[str, Emulation]()
        self._refuse_before_any_run()

    def _refuse_before_any_run(self) -> None:
        settings, prior = self.settings, self.unknowns.prior
        count, remedy = len(self.noise.std), "thin the candidates out"
        check_product(MOST_PAIRS, remedy, candidates=count, parameters=len(self.unknowns.names))
        check_product(MOST_PAIRS, remedy, candidates=count, sensors=most_sensors(self.sensors))
        may_be_linear = self.method == "auto" and settings.emulate and prior.is_normal
        if self.method != "local" and not may_be_linear:
            check_global_size(self.sensors, prior)
        if isinstance(settings.at, dict):
            self.unknowns.point(settings.at)
        if not settings.prediction:
            self._weights()

    def _counted(
        self, user: UserModel, data: dict[str, Array], count: int | None = None
    ) -> Counted:
        names, constants = self.unknowns.names, self.unknowns.constants
        is_global = self.settings.method != "local"
        runner = user.runner(names, constants, data, may_ignore=True, allows_nonfinite=is_global)
        return Counted(runner, bool(user.settings.model.command), count)

    @property
    def components(self) -> list[str]:
        return self.models["prediction"].names if self.settings.prediction else self.unknowns.names

    def rank(self) -> Ranking:
        if self.method == "local":
            return self._locally()
        prior, responses = self.unknowns.prior, self._responses()
        pair = responses["model"], responses.get("prediction", np.copy)
        is_linear = all(getattr(each, "is_linear", False) for each in responses.values())
        if self.method == "auto" and is_linear and prior.is_normal:
            self.method, mean = "local", prior.moments[0][None]
            model, prediction = (sensitivities(each, prior, mean, step=1) for each in pair)
            return rank_locally(model, prediction, self.noise, self._goal())
        self.method, problem = "global", Problem(*pair, prior, self.noise)
        return rank_globally(
            problem, self._goal(), self.step.rng(1), self.settings.draws, self._share
        )

    def _locally(self) -> Ranking:
        prior, at = self.unknowns.prior, self.settings.at
        points = self.unknowns.point(at if isinstance(at, dict) else {})[None]
        if at == "prior":
            room = max(MOST_SENSITIVITIES // (points.size * len(self.noise.std)), 16)
            points = draw(prior, min(self.settings.draws, MOST_POINTS, room), self.step.rng(1))
        found = {"prediction": np.tile(prior.moments[1].T, (len(points), 1, 1))}
        for key, model in self.models.items():
            step = PROGRAM_STEP if model.is_program else STEP
            work = partial(sensitivities, prior=prior, points=points, step=step)
            found[key] = model.on_all_ranks(self.step, work)
        return rank_locally(found["model"], found["prediction"], self.noise, self._goal())

    def _responses(self) -> dict[str, Response]:
        """Each model, or the polynomial that matches it."""
        responses: dict[str, Response] = dict(self.models)
        prior, precision = self.unknowns.prior, OF_SIGNAL
        for key, model in self.models.items():
            if not self.settings.emulate:
                model.on_all_ranks(self.step, lambda run: run(prior.moments[0][None]))
                continue
            work = partial(
                emulate,
                prior=prior,
                rng=self.step.rng(2),
                most_runs=self.settings.runs,
                noise=self.noise.std if key == "model" else None,
                precision=precision,
                fewest_runs=VECTORIZED_RUNS if model.runner.vectorized else FEWEST_RUNS,
            )
            found = self.emulations[key] = model.on_all_ranks(self.step, work)
            responses[key], precision = found.emulator or model, found.precision
            if not found.emulator:
                self._refuse_if_slow(key, found.runs)
        return responses

    def _refuse_if_slow(self, key: str, runs: int) -> None:
        model = self.models[key]
        count = VECTORIZED_RUNS if model.runner.vectorized else 4
        points = draw(self.unknowns.prior, count, self.step.rng(3))
        seconds = world.broadcast(model.seconds_per_run(points) if parallel.IS_ROOT else 0)
        if (hours := seconds * DIRECT_RUNS / 3600 / world.SIZE) > MOST_HOURS:
            raise ConvergenceError(
                f"no polynomial matches `{key}` after {runs:,} runs, and simulating without one "
                f"takes millions, or some {hours:,.0f} hours; narrow the priors, raise `runs`, use "
                "a surrogate study or `method: local` with `at: prior`, or set `emulate: false` to "
                "wait for them"
            )

    def _goal(self) -> Goal:
        settings, noise = self.settings, self.noise
        columns = [
            *self.data.values(),
            noise.std,
            *([] if noise.places is None else noise.places.T),
        ]
        places = np.column_stack(columns) if self.data else None
        return Goal(self.sensors, settings.criterion, self._weights(), settings.search, places)

    def _weights(self) -> Array | None:
        given, names = self.settings.weights, self.components
        if isinstance(given, dict):
            stems = list(map(base_name, names))
            if unknown := sorted(set(given) - {*names, *stems}):
                remedy = suggestion(unknown[0], names, quote="`")
                raise InputError(f"`weights` names `{unknown[0]}`; {remedy}")
            given = [
                given.get(name, given.get(stem, 0)) for name, stem in zip(names, stems, strict=True)
            ]
        if given and len(given) != len(names):
            raise InputError(
                f"`weights` has {len(given)} numbers; give one for each of {listed(names)}"
            )
        return np.array(given, dtype=float) if given else None

    def _share(self, work: Callable[[int], Any], count: int) -> Iterator[Any]:
        """`parallel.share`, after which every rank's counts hold the runs of all."""
        models = list(self.models.values())

        def counted(task: int) -> tuple[Any, list[int]]:
            before, result, made = [each.runs for each in models], work(task), []
            for model, runs in zip(models, before, strict=True):
                made.append(model.runs - runs)
                model.runs = runs
            return result, made

        # A run cache's name stands for all that decides a model, the modules that it imports too.
        code = "".join([self.step.code, *(each.runner.cache.name for each in models)])
        for result, made in parallel.share(replace(self.step, code=code), counted, count):
            for model, runs in zip(models, made, strict=True):
                model.runs += runs
            yield result

    def notes(self) -> dict[str, Any]:
        degrees = {
            key: each.emulator.chaos.basis.order
            for key, each in self.emulations.items()
            if each.emulator
        }
        return {
            "method": self.method,
            "parameters": self.unknowns.names,
            "models": {
                key: {"runs": each.runs, "polynomial_degree": degrees.get(key)}
                for key, each in self.models.items()
            },
        }
