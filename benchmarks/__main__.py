"""Run the named groups, or the quick ones, and fail if a target is missed."""

import sys
from importlib import import_module

QUICK = ["peers", "pipeline"]
LONG = ["stiffness", "signals", "episodes", "scaling", "coverage", "records"]
LONG += ["dynamics", "propagation", "surrogates", "calibration", "design", "reading", "ranks"]

if __name__ == "__main__":
    groups = QUICK + LONG if sys.argv[1:] == ["all"] else sys.argv[1:] or QUICK
    if unknown := set(groups) - {*QUICK, *LONG}:
        sys.exit(
            f"There is no group {unknown.pop()}; choose from {', '.join(QUICK + LONG)} or all."
        )
    missed = 0
    for group in groups:
        module = import_module(f"benchmarks.{group}")
        print(f"\n{module.__doc__.splitlines()[0]}", flush=True)
        for result in module.results():
            print(result, flush=True)
            missed += not result.met
    sys.exit(f"\nTargets missed: {missed}" if missed else 0)
