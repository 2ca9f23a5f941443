"""A simulated job of each kind, in two sizes, none of them a shipped example.

A function writes its inputs in the working folder and gives its study's settings. Given
`in_python`, it does the study's central computation through the Python API instead, importing
only what that needs.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

SIZES = {
    "field": {"80 × 12": (80, 12), "2,000 × 300": (2000, 300)},
    "homogenization": {"16 of 48²": (16, 48), "100 of 256²": (100, 256)},
    "deconvolution": {"6 + 2 episodes": (6, 2), "30 + 40 episodes": (30, 40)},
    "dynamics": {"2 × 20 dof, 200 draws": (20, 200), "2 × 5,000 dof, 3,000 draws": (5000, 3000)},
    "propagation": {"3 inputs, 10³ runs": (3, 10**3), "10 inputs, 10⁶ runs": (10, 10**6)},
    "surrogate": {"25 nodes": (1, 25), "14³ nodes": (3, 14)},
    "calibration": {"30 readings": (30,), "5,000 readings": (5000,)},
    "design": {"2 of 10": (2, 10), "5 of 300": (5, 300)},
}
MODELS = """
import numpy as np

def wing(**inputs):
    x = np.hstack(list(inputs.values()))
    return np.exp(x @ (0.8 ** np.arange(x.shape[1]))[:, None]) + x[:, :1] * x[:, -1:]

def buckle(**inputs):
    load = sum(inputs.values()) / len(inputs)
    return np.where(load < 0.55, load, 0.3 - load**2)

def ring(size, decay, rate, t):
    return size * np.exp(-decay * t) * np.cos(rate * t)

def late(size, decay, rate):
    return ring(size, decay, rate, 4.0)
"""
PRIORS = {"size": {"uniform": [1, 4]}, "decay": {"uniform": [0.1, 1]}, "rate": {"uniform": [2, 4]}}
rng, models = np.random.default_rng(11), {}
exec(MODELS, models)


def write(name, **columns):
    values = np.column_stack(list(columns.values()))
    np.savetxt(name, values, "%.7g", ",", header=",".join(columns), comments="")


def unit_box(count):
    return {f"x{k}": {"uniform": [0, 1]} for k in range(count)}


def field(rows, points, in_python=False):
    waves = np.sin(np.outer(np.arange(1, 31), np.linspace(0, 3, points)))
    data = np.exp(0.5 * (rng.standard_t(8, (rows, 30)) / np.arange(1, 31)) @ waves + 1)
    data += rng.normal(0, 0.02, data.shape)
    if in_python:
        from stochflow.field.methods.automatic import fit_automatically

        return fit_automatically(data, rng).model.sample(10_000, rng)
    write("data.csv", **{f"p{k}": column for k, column in enumerate(data.T)})
    return {"data": "data.csv"}


def homogenization(count, side, in_python=False):
    from scipy.ndimage import gaussian_filter

    noise = gaussian_filter(rng.standard_normal((count, side, side)), (0, 3, 3), mode="wrap")
    images = (noise > 0.5 * noise.std()).astype(np.uint8)
    if in_python:
        from stochflow.homogenization.methods.apparent import apparent_stiffness
        from stochflow.homogenization.methods.classical import reuss_voigt
        from stochflow.homogenization.methods.elasticity import in_plane, isotropic
        from stochflow.homogenization.methods.fitting import fit_law

        phases = in_plane(np.array([isotropic(3, 0.35), isotropic(70, 0.2)]), "stress")
        specimens = np.array([apparent_stiffness(each, phases).stiffness for each in images])
        shares = images.mean(axis=(1, 2))
        bounds = reuss_voigt(np.column_stack([1 - shares, shares]), phases)
        return fit_law("logit-normal", specimens, bounds, rng).sample(10_000, rng)
    np.save("image.npy", np.hstack(images))
    phases = {0: {"E": 3, "nu": 0.35}, 1: {"E": 70, "nu": 0.2}}
    return {"images": ["image.npy"], "window": side, "phases": phases}


def deconvolution(training, signals, in_python=False):
    if not in_python:
        return {"simulate": {"training": training, "signals": signals}}
    from stochflow.deconvolution.methods.kernels import Model
    from stochflow.deconvolution.methods.posterior import deconvolve
    from stochflow.deconvolution.methods.simulate import episode
    from stochflow.deconvolution.methods.training import train

    pairs = [episode(str(k), rng).pair for k in range(training + signals)]
    population = train(pairs[:training], Model())[0].overall
    return [deconvolve(pair.outputs, population, rng) for pair in pairs[training:]]


def dynamics(size, draws, in_python=False):
    """Two chains of springs, each held at one end and joined at the other."""
    from scipy import sparse

    steps = sparse.diags_array([1.0, -1.0], offsets=[0, -1], shape=(size, size))
    stiffness, mass = sparse.csr_array(1e4 * size * steps.T @ steps), sparse.eye_array(size) / size
    if in_python:
        from stochflow.dynamics.methods.assembly import Assembly
        from stochflow.dynamics.methods.coupling import Coupling
        from stochflow.dynamics.methods.parts import ModalPart
        from stochflow.dynamics.methods.reduction import Matrices, reduce
        from stochflow.numerics.distributions import Independent

        modal = reduce(Matrices(stiffness, mass.tocsr()), 2 * np.pi * 200, [size - 1, size // 2])
        modal = replace(modal, shapes=modal.shapes[[size - 1, size // 2]])
        part = ModalPart(modal, Independent.of({"damping": 0.02}), {"mass": 0.1, "stiffness": 0.1})
        coupling = Coupling([[(0, 0), (1, 0)]], [((0, 1), 1.0)], [(1, 1)])
        return Assembly([part, part], coupling, np.arange(1.0, 201)).sample(draws, rng.spawn(2))
    sparse.save_npz("k.npz", stiffness)
    sparse.save_npz("m.npz", mass.tocsr())
    part = {"stiffness": "k.npz", "mass": "m.npz", "damping": 0.02, "dispersion": 0.1}
    return {
        "substructures": {"a": part, "b": part},
        "joints": [[{"part": name, "dof": size} for name in "ab"]],
        "loads": [{"part": "a", "dof": size // 2 + 1}],
        "outputs": [{"part": "b", "dof": size // 2 + 1}],
        "frequencies": {"start": 1, "stop": 200, "step": 1},
        "draws": draws,
    }


def propagation(inputs, draws, in_python=False):
    if not in_python:
        return {"model": "models.py:wing", "parameters": unit_box(inputs), "draws": draws}
    from stochflow.numerics.distributions import Independent
    from stochflow.propagation.methods.sparse_chaos import fit_chaos
    from stochflow.propagation.methods.statistics import summarize

    laws = Independent.of(unit_box(inputs))
    values = models["wing"](x=(points := laws.sample(draws, rng)))
    chaos = fit_chaos(list(laws.marginals.values()), points[:2000], values[:2000])
    return summarize(values[:, 0]), chaos.indices()


def surrogate(variables, nodes, in_python=False):
    if not in_python:
        return {"model": "models.py:buckle", "parameters": unit_box(variables), "nodes": nodes}
    from stochflow.surrogate.methods.fit import fit
    from stochflow.surrogate.methods.grid import Grid

    grid = Grid((nodes,) * variables)
    return fit(models["buckle"](x=(grid.points.mean(axis=1) + 1) / 2).reshape(grid.shape))


def calibration(readings, in_python=False):
    t = np.linspace(0, 5, readings)
    y = rng.normal(models["ring"](2.5, 0.4, 3.1, t), 0.1)
    if in_python:
        from stochflow.calibration.methods.adaptive import adaptive
        from stochflow.calibration.methods.problem import regression

        problem = regression(lambda **keys: models["ring"](**keys, t=t), PRIORS, y)
        return adaptive(problem, 10_000, rng)
    write("data.csv", t=t, y=y)
    return {"model": "models.py:ring", "parameters": PRIORS, "data": "data.csv", "observed": "y"}


def design(sensors, candidates, in_python=False):
    t = np.linspace(0, 3, candidates)
    if in_python:
        from stochflow.design.methods.emulator import emulate
        from stochflow.design.methods.noise import Noise
        from stochflow.design.methods.priors import Given
        from stochflow.design.methods.problem import Problem
        from stochflow.design.methods.ranking import Goal, rank_globally
        from stochflow.numerics.distributions import Independent

        problem = Problem(
            model=lambda points: models["ring"](*points.T[..., None], t),
            prediction=lambda points: models["late"](*points.T[..., None]),
            prior=Given(Independent.of(PRIORS)),
            noise=Noise(np.full(candidates, 0.1)),
        )
        found = emulate(problem.model, problem.prior, rng, 10_000, problem.noise.std)
        problem = replace(problem, model=found.emulator or problem.model)
        return rank_globally(problem, Goal(sensors=sensors), rng, draws=2000)
    write("places.csv", t=t)
    keys = {"model": "models.py:ring", "prediction": "models.py:late", "parameters": PRIORS}
    return keys | {"candidates": "places.csv", "sensors": sensors, "noise": 0.1}


def settings(kind, size):
    Path("models.py").write_text(MODELS)
    return {"kind": kind, **globals()[kind](*SIZES[kind][size])}


if __name__ == "__main__":
    kind, size = sys.argv[1:]
    globals()[kind](*SIZES[kind][size], in_python=True)
