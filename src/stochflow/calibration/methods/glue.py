"""Generalized likelihood uncertainty estimation (Beven and Binley 1992): weighted prior draws."""

from dataclasses import dataclass, replace

import numpy as np

from stochflow.calibration.methods.likelihood import Likelihood, squares
from stochflow.calibration.methods.problem import (
    ENOUGH_DRAWS,
    MOST_BARREN_RUNS,
    Posterior,
    Problem,
    barren,
)
from stochflow.calibration.methods.weights import Weighted
from stochflow.errors import ConvergenceError, InputError
from stochflow.numerics.arrays import Array
from stochflow.numerics.hypercube import latin_hypercube

RUNS_PER_DRAW, MOST_AT_ONCE = 10, 200_000


@dataclass(frozen=True)
class Glue:
    likelihood: str = "formal"
    """Or informal: `nse` weighs by E^exponent and `inverse-variance` by (1 − E)^−exponent, where
    E is the Nash-Sutcliffe efficiency, averaged over the series."""
    threshold: float | None = None
    """The E above which a run is behavioural. By default 0 for the informal likelihoods."""
    exponent: float = 1.0
    sampling: str = "latin-hypercube"

    @np.errstate(all="ignore")
    def score(self, formal: Likelihood, values: Array, outputs: Array) -> Array:
        """The log-weight, the values with an informal run's own noise, and its efficiency."""
        if self.likelihood == "formal" and self.threshold is None:
            logs = formal.log(values, outputs)
            return np.column_stack([logs, values, logs])
        skill = efficiency(formal, values, outputs)
        if self.likelihood == "formal":
            logs = formal.log(values, outputs)
        else:
            measure = skill if self.likelihood == "nse" else 1 / np.maximum(1 - skill, 1e-300)
            logs = self.exponent * np.log(np.maximum(measure, 0))
            values = formal.with_best_noise(values, outputs)
        logs = np.where(skill > (self.threshold or 0), logs, -np.inf)
        return np.column_stack([logs, values, skill])

    def __call__(self, problem: Problem, draws: int, rng: np.random.Generator) -> Posterior:
        """Draws until the weights are worth `draws`, or `ENOUGH_DRAWS` once that proves dear."""
        needed, best = min(ENOUGH_DRAWS, draws), -np.inf
        kept, behavioural = Weighted(np.empty((0, problem.space.size)), np.empty(0), 0), 0
        while kept.effective < (draws if kept.tried < RUNS_PER_DRAW * draws else needed):
            hope = (kept.effective + 3) * (kept.tried + problem.runs_left) / max(kept.tried, 1)
            if not problem.runs_left or hope < needed:
                if kept.effective >= needed:
                    break
                raise self._failure(kept, best, needed)
            count = min(max(draws, kept.tried // 2), MOST_AT_ONCE, problem.runs_left)
            scores = self._draw(problem, count, rng)
            kept += Weighted.of(scores[:, 1:-1], scores[:, 0])
            behavioural += int(np.isfinite(scores[:, 0]).sum())
            best = np.fmax.reduce(scores[:, -1], initial=best)
        diagnostics = kept.diagnostics | {"behavioural": behavioural, "prior_draws": kept.tried}
        posterior = Posterior(*kept.resample(draws, rng), kept.log_mean, diagnostics)
        if self.likelihood == "formal" and self.threshold is None:
            return posterior
        del diagnostics["log_evidence_error"]
        return replace(posterior, log_evidence=None)

    def _draw(self, problem: Problem, count: int, rng: np.random.Generator) -> Array:
        shape = count, problem.space.size
        cube = rng.random(shape) if self.sampling == "random" else latin_hypercube(*shape, rng)
        values = problem.space.prior.quantile(cube)
        return problem.scores(values, lambda *run: self.score(problem.likelihood, *run))

    def _failure(self, kept: Weighted, best: float, needed: int) -> Exception:
        if best == -np.inf:
            return barren(min(kept.tried, MOST_BARREN_RUNS))
        if not kept.effective:
            return ConvergenceError(
                f"none of {kept.tried:,} GLUE runs is behavioural: the best has an efficiency of "
                f"{best:.3g}; lower `threshold`, or correct the priors, which may rule the data out"
            )
        other = "`likelihood: nse`" if self.likelihood == "formal" else "a lower `threshold`"
        return ConvergenceError(
            f"the GLUE weights rest on a few draws: {kept.tried:,} runs are worth an effective "
            f"{kept.effective:.3g}, and the {needed} that are needed lie beyond `max_runs`; leave "
            f"out `method` for the default, narrow the priors, or set {other}"
        )


def efficiency(likelihood: Likelihood, values: Array, outputs: Array) -> Array:
    """1 − squared errors / squared deviations of the readings, averaged over the noises."""
    named, shares = likelihood.named(values), []
    for name in likelihood.counts:
        own = [each for each in likelihood.series if each.noise == name]
        readings = np.concatenate([each.readings[each.fitted] for each in own])
        readings = np.log(np.abs(readings)) if own[0].multiplicative else readings
        if not np.ptp(readings):
            raise InputError(
                "the Nash-Sutcliffe efficiency needs readings that vary; leave out `likelihood` "
                "and `threshold`"
            )
        misfit = sum(squares(each.errors(outputs, named)) for each in own)
        shares.append(misfit / (len(readings) * readings.var()))
    return np.asarray(1 - np.mean(shares, axis=0))
