"""What a step takes, roughly. Each kind's `costs.py` works it out from a study and from the MB of
the step's inputs, samples aside."""

from dataclasses import dataclass
from math import ceil

from stochflow.runtime.models.settings import Model, Running

# Nothing is known of a user's model until it has run.
SECONDS_PER_CALL = {"program": 30.0, "scalar": 0.01, "vectorized": 2e-5}


@dataclass(frozen=True)
class Cost:
    seconds: float = 0
    """On one core."""
    mb: float = 0
    """Per rank, beyond the interpreter's and its libraries'."""
    blocks: float = 1
    """The most ranks that find work."""
    cores: int = 1
    """Of each rank."""


def model_runs(study: Running, model: Model, runs: int) -> Cost:
    form = "program" if model.command else "vectorized" if study.vectorized else "scalar"
    batch = study.batch if form == "vectorized" else 1
    # A time-out is usually set well above a run's length.
    each = (model.timeout or study.timeout or 0) / 4 / batch or SECONDS_PER_CALL[form]
    mb = 2000 * model.cores if model.command else 1000
    return Cost(runs * each, mb, ceil(runs / batch), study.cores_per_run)
