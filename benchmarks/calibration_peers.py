"""Other samplers on the crack benchmark, each helped by a posterior that is already known."""

import time
from collections.abc import Callable

import arviz
import emcee
import numba
import numpy as np
import nutpie
from nutpie.compiled_pyfunc import from_pyfunc

from stochflow.examples.crack_growth import FIRST_LENGTH, STRESS_RANGE, length


def _rate(sample: Callable[[], np.ndarray]) -> tuple[float, np.ndarray]:
    """Effective samples per CPU second for the worst parameter, from (chain, draw, parameter)."""
    started = time.process_time()
    draws = sample()
    seconds = time.process_time() - started
    worst = min(float(arviz.ess(each)) for each in np.moveaxis(draws, -1, 0))
    return worst / seconds, draws.mean(axis=(0, 1))


def by_nutpie(cycles, readings, box, known) -> tuple[float, np.ndarray]:
    """With a compiled gradient, in coordinates that whiten the posterior."""
    centre, factor = known.mean(axis=0), np.linalg.cholesky(np.cov(known.T))
    log_load, log_first = np.log(STRESS_RANGE * np.sqrt(np.pi)), np.log(FIRST_LENGTH)

    @numba.njit(error_model="numpy", fastmath={"reassoc", "contract", "arcp"})
    def log_density(scores):
        values, gradient, squares = centre + factor @ scores, np.zeros(4), 0.0
        m, log_c, bias, noise = values
        power = 1 - m / 2
        rate, first = np.exp(log_c + m * log_load), np.exp(power * log_first)
        for k in range(len(cycles)):
            base = cycles[k] * rate * power + first
            log_base = np.log(base)
            size = np.exp(log_base / power)
            error = readings[k] - size - bias
            by_m = cycles[k] * rate * (power * log_load - 0.5) - first * log_first / 2
            gradient[0] += error * size * (by_m / base / power + log_base / power**2 / 2)
            gradient[1] += error * size * cycles[k] * rate / base
            gradient[2] += error
            squares += error**2
        gradient[3] = squares / noise - len(cycles) * noise
        if np.isnan(squares) or (values < box[0]).any() or (values > box[1]).any():
            return -np.inf, np.zeros(4)
        return -squares / noise**2 / 2 - len(cycles) * np.log(noise), gradient / noise**2 @ factor

    log_density(np.zeros(4))
    model = from_pyfunc(
        4, lambda: log_density, lambda *_: lambda u: {"u": u}, [np.dtype(float)], [(4,)], ["u"]
    )

    def sample() -> np.ndarray:
        trace = nutpie.sample(
            model, draws=50_000, chains=2, cores=1, seed=1, save_warmup=False, progress_bar=False
        )
        return centre + trace.posterior["u"].to_numpy() @ factor.T

    return _rate(sample)


def by_emcee(cycles, readings, box, known) -> tuple[float, np.ndarray]:
    """Vectorized, with differential-evolution moves, and walkers that start in the posterior."""

    @np.errstate(all="ignore")
    def log_density(values: np.ndarray) -> np.ndarray:
        m, log_c, bias, noise = values.T[..., None]
        logs = -(((readings - length(m, log_c, cycles) - bias) / noise) ** 2) / 2 - np.log(noise)
        inside = ((values > box[0]) & (values < box[1])).all(axis=1)
        return np.where(inside, np.nan_to_num(logs.sum(axis=1), nan=-np.inf), -np.inf)

    def sample() -> np.ndarray:
        moves = emcee.moves.DEMove()
        sampler = emcee.EnsembleSampler(256, 4, log_density, moves=moves, vectorize=True)
        sampler.random_state = np.random.RandomState(1).get_state()
        sampler.run_mcmc(known[:256], 2000, skip_initial_state_check=True)
        return sampler.get_chain().swapaxes(0, 1)

    return _rate(sample)
