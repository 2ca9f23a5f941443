"""Both approaches against the closed form of a linear model with a normal prior."""

import numpy as np

from stochflow.design.results import reach
from stochflow.examples.linear_beam import bending, deflection
from stochflow.numerics.arrays import Array
from stochflow.papers.exhibit import Made, Stored
from stochflow.runtime.style import ACCENT, MODEL, MUTED, legend_above, panels

Design = tuple[int, ...]


def _closed_form(study: Stored) -> dict[Design, float]:
    """tr G (JᵀJ/σ² + Σ⁻¹)⁻¹ Gᵀ, best first. A linear model's J is its response to unit loads."""
    settings, places = study.settings, study.columns("candidates")["place_1"]
    stds = np.array([law["normal"][1] for law in settings["parameters"].values()])
    loads = dict(zip(settings["parameters"], np.eye(len(stds))[..., None], strict=True))
    readings = bending(**loads, x=places) / settings["noise"]
    wanted = deflection(**loads) if settings["prediction"] else np.eye(len(stds))

    def utility(design: Design) -> float:
        precision = readings[:, design] @ readings[:, design].T + np.diag(stds**-2)
        return float(np.trace(wanted.T @ np.linalg.solve(precision, wanted)))

    designs = (tuple(row["sensors"]) for row in study.rows("designs"))
    return {design: utility(design) for design in sorted(designs, key=utility)}


def _found(study: Stored, designs: dict[Design, float]) -> Array:
    """A row of utilities and a row of their errors."""
    rows = {tuple(row["sensors"]): (row["utility"], row["error"]) for row in study.rows("designs")}
    return np.transpose([rows[design] for design in designs])


def utilities(*studies: Stored) -> Made:
    """`studies` alternate: the local approach, and the global one."""
    figure, axes = panels(1, len(studies) // 2, 3.6)
    for axis, local, simulated in zip(axes, studies[::2], studies[1::2], strict=True):
        exact, level = _closed_form(local), simulated.settings["level"]
        rows, places = np.arange(len(exact)), local.columns("candidates")["place_1"]
        axis.plot(list(exact.values()), rows, color=MUTED, label="Closed form")
        axis.plot(_found(local, exact)[0], rows, "o", c=MODEL, mfc="none", ms=6, label="Local")
        values, errors = _found(simulated, exact)
        label = f"Global, with its {100 * level:g}% interval"
        axis.errorbar(values, rows, xerr=reach(level) * errors, fmt=".", c=ACCENT, label=label)
        axis.set_yticks(rows, [", ".join(f"{places[k]:g}" for k in each) for each in exact])
        axis.set(xlabel=local.summary["utility"].capitalize(), ylabel="Gauges at x")
        axis.invert_yaxis()
    legend_above(figure, *axes)
    return Made(figure)


def agreement(*studies: Stored) -> Made:
    rows = []
    for study in studies:
        exact, best = _closed_form(study), study.summary["best"]
        (values, errors), truth = _found(study, exact), np.array(list(exact.values()))
        rows.append(
            {
                "Design for": "prediction" if study.settings["prediction"] else "parameters",
                "Approach": study.summary["method"],
                "Best rows": str(best["sensors"]),
                "By the closed form": str(list(next(iter(exact)))),
                "Utility": best["utility"],
                "Its closed form": exact[tuple(best["sensors"])],
                "Worst design's error (%)": float(100 * np.abs(values / truth - 1).max()),
                "Largest standard error (%)": float(100 * (errors / truth).max()),
            }
        )
    return Made(rows)
