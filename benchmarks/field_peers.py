"""Speed as a multiple of the fastest peer's, on one thread, at equal or better accuracy."""

import warnings
from collections.abc import Iterator
from functools import partial

import chaospy
import numpy as np
import openturns as ot
import scipy_maxentropy
from scipy import special, stats
from sklearn.decomposition import PCA
from statsmodels.stats.correlation_tools import corr_nearest

from benchmarks.measure import Result, race
from stochflow.field.methods.chain import fit
from stochflow.field.methods.karhunen_loeve import karhunen_loeve
from stochflow.field.methods.maxent import fit_maxent, moment_indices
from stochflow.field.methods.recipe import Recipe
from stochflow.field.methods.simulate import lognormal_field
from stochflow.numerics.arrays import tensor_grid
from stochflow.numerics.basis import Basis
from stochflow.numerics.chaos import Chaos, regress
from stochflow.numerics.correlation import nearest_correlation, normal_correlation


def exact_values(basis, coefficients, germ):
    """By SciPy's polynomials, so that neither side is its own judge."""
    degrees = basis.indices[:, None]
    factors = special.eval_hermitenorm(degrees, germ) / np.sqrt(special.factorial(degrees))
    return factors.prod(axis=-1).T @ coefficients


def chaos_evaluation(dimension, order, rng):
    basis = Basis("hermite", dimension, order)
    coefficients, germ = rng.normal(size=(basis.size, 1)), rng.normal(size=(10**6, dimension))
    hermite = chaospy.expansion.hermite(order, normed=True)
    variables = chaospy.variable(dimension)
    polynomial = sum(
        value * chaospy.prod([hermite[k](x) for k, x in zip(index, variables, strict=True)])
        for value, index in zip(coefficients[:, 0], basis.indices, strict=True)
    )
    columns, exact = germ.T.copy(), exact_values(basis, coefficients, germ[:500]).ravel()
    return race(
        f"Chaos at 10⁶ points, dimension {dimension}, order {order}",
        25,
        lambda: Chaos(basis, coefficients)(germ),
        {"chaospy": lambda: polynomial(*columns)},
        lambda values: np.abs(np.ravel(values)[:500] - exact).max(),
        tolerance=1e-10,
    )


def chaos_fit(dimension, order, rng):
    basis = Basis("hermite", dimension, order)
    coefficients, germ = rng.normal(size=(basis.size, 1)), rng.normal(size=(1500, dimension))
    outputs = exact_values(basis, coefficients, germ)
    factory = ot.OrthogonalProductPolynomialFactory([ot.HermiteFactory()] * dimension)
    samples, law = (ot.Sample(germ), ot.Sample(outputs)), ot.Normal(dimension)

    def peer(method):
        algorithm = ot.LeastSquaresExpansion(*samples, law, factory, basis.size, method)
        algorithm.run()
        return np.array(algorithm.getResult().getCoefficients())

    return race(
        f"Chaos fitted to 1,500 points, dimension {dimension}, order {order}",
        3,
        lambda: regress(Basis("hermite", dimension, order), germ, outputs).coefficients,
        {f"OpenTURNS {method}": partial(peer, method) for method in ("Cholesky", "QR", "SVD")},
        lambda found: np.abs(np.sort(found, axis=0) - np.sort(coefficients, axis=0)).max(),
        tolerance=1e-10,
    )


def reduction(rng):
    walks = np.cumsum(rng.normal(size=(5000, 2000)), axis=1) + rng.normal(size=(5000, 2000))
    exact = np.linalg.eigvalsh(np.cov(walks.T))[:-21:-1]

    def peer(solver):
        return PCA(20, svd_solver=solver, random_state=0).fit(walks).explained_variance_

    solvers = "arpack", "covariance_eigh", "randomized"
    return race(
        "Karhunen-Loève, 20 modes of 5,000 × 2,000",
        1,
        lambda: karhunen_loeve(walks, 20).spectrum,
        {f"scikit-learn {solver}": partial(peer, solver) for solver in solvers},
        lambda spectrum: np.abs(spectrum / exact - 1).max(),
        tolerance=1e-6,
    )


def maximum_entropy(rng):
    """The peer gets our well-conditioned features, ready made, on the coarsest grid that we use."""
    data = lognormal_field(rng).sample(1500, rng)
    scores, indices = karhunen_loeve(data).scores(data), moment_indices(3, 4, 4)
    density = fit_maxent(scores, indices, margin=0)
    nodes, weights = np.polynomial.legendre.leggauss(32)
    points = density.lower + (density.upper - density.lower) * (tensor_grid(*[nodes] * 3) + 1) / 2
    features, targets = density.features(points).T, density.features(scores).mean(axis=0)
    log_weights = np.log(tensor_grid(*[weights] * 3)).sum(axis=1)
    features = np.ascontiguousarray(features)  # the peer is faster on this than on a sparse matrix

    def peer(algorithm):
        model = scipy_maxentropy.Model()
        model.F, model.samplespace, model.priorlogprobs = features, points, log_weights
        model.params = np.zeros(len(targets))
        model.fit(targets, algorithm)
        return model.params

    def residual(multipliers):
        return np.abs(
            features @ special.softmax(multipliers @ features + log_weights) - targets
        ).max()

    return race(
        "Maximum entropy, 3 variables, 34 moments",
        20,
        lambda: fit_maxent(scores, indices, margin=0).multipliers,
        {f"scipy-maxentropy {name}": partial(peer, name) for name in ("BFGS", "CG")},
        residual,
    )


def inverse_rosenblatt(rng):
    """Each side estimates the density from the same data; the error is against the true map."""
    factor = np.linalg.cholesky([[1, 0.5, 0.3], [0.5, 1, 0.4], [0.3, 0.4, 1]])
    data, uniform = rng.normal(size=(1500, 3)) @ factor.T, rng.random((10_000, 3))
    exact = special.ndtri(uniform) @ factor.T

    def peer():
        kernel_density = ot.KernelSmoothing().build(ot.Sample(data))
        return np.array([kernel_density.computeSequentialConditionalQuantile(u) for u in uniform])

    return race(
        "Inverse Rosenblatt map of a joint density, 10⁴ points",
        100,
        lambda: fit_maxent(data, moment_indices(3)).tabulated().from_uniform(uniform),
        {"OpenTURNS": peer},
        lambda points: np.sqrt(np.mean((points - exact) ** 2)),
    )


def skewed_records(rng):
    places = np.arange(121)
    covariance = np.exp(-np.abs(places[:, None] - places) / 30)
    return np.exp(0.4 * rng.multivariate_normal(np.zeros(121), covariance, 216))


def copula_draws(rng):
    """Our marginals are the default ones, from the sorted values; the peer's are histograms.

    The error is that of the quantiles, against the population's.
    """
    data = skewed_records(rng)
    model = fit(data, Recipe("marginals", order=9)).model
    factor = model.expansion.copula
    marginals = [ot.HistogramFactory().build(ot.Sample(x[:, None]), 12) for x in data.T]
    matrix = factor @ factor.T
    np.fill_diagonal(matrix, 1)
    law = ot.JointDistribution(marginals, ot.NormalCopula(ot.CorrelationMatrix(matrix)))
    levels = (np.arange(1000) + 0.5) / 1000
    truth = np.exp(0.4 * special.ndtri(levels))[:, None]

    def quantile_error(sample):
        gaps = np.quantile(np.asarray(sample), levels, axis=0) - truth
        return np.sqrt(np.mean(gaps**2)) / truth.std()

    return race(
        "50,000 draws, 121 measured marginals, normal copula",
        3,
        lambda: model.sample(50_000, rng),
        {"OpenTURNS": lambda: law.getSample(50_000)},
        quantile_error,
    )


def correlation_repair(rng):
    wanted = normal_correlation(stats.spearmanr(skewed_records(rng)).statistic)

    def distance(matrix):
        valid = np.linalg.eigvalsh(matrix)[0] > -1e-12 and np.allclose(np.diag(matrix), 1)
        return np.linalg.norm(matrix - wanted) if valid else np.inf

    # Alternating projections, run a hundred times as long, give the least distance.
    least = distance(corr_nearest(wanted, n_fact=100))
    return race(
        "Nearest correlation matrix, 121 × 121",
        2,
        lambda: nearest_correlation(wanted),
        {"statsmodels": lambda: corr_nearest(wanted, n_fact=1)},
        lambda matrix: abs(distance(matrix) - least),
        tolerance=1e-8,
    )


def results() -> Iterator[Result]:
    warnings.simplefilter("ignore")
    ot.TBB.Disable()
    rng = np.random.default_rng(1)
    for benchmark in chaos_evaluation, chaos_fit:
        yield benchmark(3, 4, rng)
        yield benchmark(10, 3, rng)
    for other in reduction, maximum_entropy, inverse_rosenblatt, copula_draws, correlation_repair:
        yield other(rng)
