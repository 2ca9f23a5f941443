"""The files of `stochflow init`."""

from stochflow.runtime.files import EXAMPLES

CONFIG = """\
# Run with: stochflow run calibration.yaml
# Every key is listed by: stochflow reference
seed: 1
studies:
  crack:  # its results go to results/crack/
    kind: calibration
    model: crack_growth.py:length  # its arguments are parameters, and columns of the data
    parameters:  # priors; a bare number is a constant
      m: {uniform: [3.3, 4.3]}
      log_c: {uniform: [-23.719, -21.416]}
    data: crack_growth.csv  # simulated; put your table here
    observed: length
    bias: {uniform: [-0.005, 0.005]}  # an offset of the readings; leave it out if there is none
    truth: {m: 3.8, log_c: -22.6204, bias: 0.002, noise: 0.0005}  # remove it for real data
    # noise: 0.0005  # or a prior; estimated by default
    # correlation: exponential  # or random-walk, where neighbouring residuals are alike
    # holdout: 0.25  # predict the last quarter from the rest
    # method: adaptive  # or glue, marginal, metropolis
"""


def starter_files() -> dict[str, bytes]:
    names = "crack_growth.py", "crack_growth.csv"
    return {"calibration.yaml": CONFIG.encode()} | {
        name: (EXAMPLES / name).read_bytes() for name in names
    }
