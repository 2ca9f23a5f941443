"""The files of `stochflow init`."""

from stochflow.runtime.files import EXAMPLES

CONFIG = """\
# Run with: stochflow run propagation.yaml
# Every key is listed by: stochflow reference
seed: 1
studies:
  ishigami:  # its results go to results/ishigami/
    kind: propagation
    model: ishigami.py:ishigami  # its arguments are filled by name
    parameters:
      x1: {uniform: [-3.14159265, 3.14159265]}  # or normal, lognormal, weibull, …
      x2: {uniform: [-3.14159265, 3.14159265]}
      x3: {uniform: [-3.14159265, 3.14159265]}
      a: 7  # a constant
    draws: 2048
    sampling: sobol  # or random, the default, or lhs
    thresholds: [10]  # gives the chance of exceeding each
    # inputs: another_study  # its samples fill the argument `inputs`
    # on_failure: skip
    # model:  # an outside program, in place of the function
    #   command: [./solver, deck.in]
    #   template: deck.in  # with {{ x1 }} where a value goes
    #   output: result.txt
    #   timeout: 600
"""


def starter_files() -> dict[str, bytes]:
    return {
        "propagation.yaml": CONFIG.encode(),
        "ishigami.py": (EXAMPLES / "ishigami.py").read_bytes(),
    }
