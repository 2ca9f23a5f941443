"""Run the named groups, or the usual ones, and fail if a target is missed."""

import sys
from importlib import import_module

USUAL = ["peers", "pipeline"]
OTHERS = [
    "interfaces",
    "papers",
    "stiffness",
    "signals",
    "episodes",
    "scaling",
    "coverage",
    "records",
]
OTHERS += ["dynamics", "propagation", "surrogates", "calibration", "design", "reading", "ranks"]

if __name__ == "__main__":
    groups = USUAL + OTHERS if sys.argv[1:] == ["all"] else sys.argv[1:] or USUAL
    if unknown := set(groups) - {*USUAL, *OTHERS}:
        sys.exit(
            f"There is no group {unknown.pop()}; choose from {', '.join(USUAL + OTHERS)} or all."
        )
    missed = 0
    for group in groups:
        module = import_module(f"benchmarks.{group}")
        print(f"\n{module.__doc__.splitlines()[0]}", flush=True)
        for result in module.results():
            print(result, flush=True)
            missed += not result.met
    sys.exit(f"\nTargets missed: {missed}" if missed else 0)
