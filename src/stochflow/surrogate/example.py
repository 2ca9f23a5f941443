"""The files that `stochflow init surrogate` writes."""

from stochflow.runtime.files import EXAMPLES

CONFIG = """\
# Run with: stochflow run surrogate.yaml
# Every key is listed by: stochflow reference
seed: 1
studies:
  queue:  # its results go to results/queue/
    kind: surrogate
    model: shock_models.py:traffic  # without a model, the grid is written for you to run elsewhere
    parameters:
      upstream: {uniform: [0.2, 0.6]}
      x: {uniform: [-0.8, 0.2]}  # a physical coordinate is a parameter too
    nodes: 20  # per variable
    predict: points.csv
    # validation: 100  # further runs, to measure the error
    # smoother: 1  # the next smoother member of the Pareto front
    # method: collocation  # a polynomial, whatever the data
"""


def starter_files() -> dict[str, bytes]:
    points = [f"0.4,{k / 10 - 0.75:.2f}\n" for k in range(10)]
    return {
        "surrogate.yaml": CONFIG.encode(),
        "shock_models.py": (EXAMPLES / "shock_models.py").read_bytes(),
        "points.csv": "".join(["upstream,x\n", *points]).encode(),
    }
