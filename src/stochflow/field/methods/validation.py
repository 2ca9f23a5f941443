"""How far samples are from the data, as 100 ‖model − data‖² / ‖data‖² (Das 2008, Table 3.1)."""

from dataclasses import dataclass

import numpy as np

from stochflow.numerics.arrays import Array, centre, evenly_chosen, ratio, spread
from stochflow.numerics.correlation import rank_correlation
from stochflow.numerics.scores import squared_error

BINS = 12
RESAMPLES = 5
MOST_POINTS = 2000


@dataclass(frozen=True)
class Statistics:
    mean: Array
    std: Array
    covariance: Array
    rank_correlation: Array
    range: Array
    """Per point, the interval that the histogram divides."""
    histogram: Array
    """Per point, the share below the range, in each of its bins, and above it."""

    @classmethod
    def of(cls, values: Array, like: "Statistics | None" = None) -> "Statistics":
        """With `like`, use its bins."""
        mean, deviations = centre(values)
        low, high = span = like.range if like else _range(values)
        cells = np.clip(ratio(values - low, high - low) * BINS + 1, 0, BINS + 1)
        cells = cells.astype(int) + (BINS + 2) * np.arange(len(mean))
        counts = np.bincount(cells.ravel(), minlength=(BINS + 2) * len(mean))
        covariance = deviations.T @ deviations / (len(values) - 1)
        histogram = counts.reshape(len(mean), -1) / len(values)
        return cls(mean, spread(deviations), covariance, rank_correlation(values), span, histogram)

    def errors_from(self, data: "Statistics") -> dict[str, float]:
        """The mean's error is relative to the stds, since detrended data have a mean near zero."""
        varies = np.ix_(data.std > 0, data.std > 0)
        return {
            "mean": float(100 * np.sum((self.mean - data.mean) ** 2) / np.sum(data.std**2)),
            "covariance": squared_error(self.covariance, data.covariance),
            "rank_correlation": squared_error(
                self.rank_correlation[varies], data.rank_correlation[varies]
            ),
            "marginal_densities": squared_error(
                self.histogram[data.std > 0], data.histogram[data.std > 0]
            ),
        }


def _range(values: Array) -> Array:
    """Widened unevenly, to keep the bins' edges off the levels of quantized readings."""
    low, high = np.quantile(values, [0.005, 0.995], axis=0)
    return np.array([low - 0.029 * (high - low), high + 0.043 * (high - low)])


@dataclass(frozen=True)
class Error:
    statistic: str
    error: float
    unsquared_error: float
    resample_error: float
    """The median error of a resample of the data: what noise alone would give."""
    limit: float


@dataclass(frozen=True)
class Validation:
    errors: list[Error]
    draws: int
    points: int
    """How many points the errors are measured on."""
    worst_std_error: float
    data_skewness: float
    sample_skewness: float
    largest_realization: int
    largest_share: float
    """Of the data's variance, held by that one realization."""


def validate(data: Array, samples: Array, rng: np.random.Generator) -> Validation:
    data_std, data_skewness, squares = _shape(data)
    sample_std, sample_skewness, _ = _shape(samples)
    varies = np.flatnonzero(data_std)
    if data.shape[1] > MOST_POINTS:
        columns = varies[evenly_chosen(len(varies), MOST_POINTS)]
        data, samples = data[:, columns], samples[:, columns]
    reference = Statistics.of(data)
    resamples = [
        Statistics.of(data[rng.integers(len(data), size=len(data))], reference).errors_from(
            reference
        )
        for _ in range(RESAMPLES)
    ]
    errors = []
    for name, error in Statistics.of(samples, reference).errors_from(reference).items():
        noise = float(np.median([resample[name] for resample in resamples]))
        # The true law would exceed the median half of the time.
        limit = max(2 * noise * (1 + len(data) / len(samples)), 1)
        errors.append(Error(name, error, 10 * error**0.5, noise, limit))
    return Validation(
        errors,
        draws=len(samples),
        points=samples.shape[1],
        worst_std_error=float(100 * np.abs(sample_std[varies] / data_std[varies] - 1).max()),
        data_skewness=float(data_skewness[varies].mean()),
        sample_skewness=float(sample_skewness[varies].mean()),
        largest_realization=int(squares.argmax()),
        largest_share=float(squares.max() / squares.sum()),
    )


def _shape(values: Array) -> tuple[Array, Array, Array]:
    """Each column's standard deviation and skewness, and each row's squared deviation."""
    _, deviations = centre(values)
    std = spread(deviations)
    third = np.einsum("ij,ij,ij->j", deviations, deviations, deviations) / len(values)
    return std, ratio(third, std**3), np.einsum("ij,ij->i", deviations, deviations)
