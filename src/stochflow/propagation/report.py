"""The words of a propagation study's report."""

from collections.abc import Mapping
from math import floor, log10
from typing import Any

from stochflow.propagation.findings import MOST_SHOWN, Findings, checks
from stochflow.propagation.summary import interval
from stochflow.runtime.report import Report, Section

Settings = Mapping[str, Any]
SAMPLINGS = {
    "random": "random draws",
    "lhs": "a Latin hypercube",
    "sobol": "a scrambled Sobol sequence",
}


def propagation_report(findings: Findings, settings: Settings) -> Report:
    sections = [_statistics(findings, settings), _tails(findings), _drivers(findings)]
    if findings["chaos"]:
        sections.append(_chaos(findings))
    if findings["failed"]:
        sections.insert(0, _failures(findings))
    return Report(_answer(findings, settings), False, checks(findings), sections, findings)


def rounded(value: float | None, error: float | None) -> str:
    """To the first digit of the error, or its second if the first is 1 or 2; at most ten digits."""
    if value is None:
        return "–"
    size = max(abs(value), error or 0)
    if not size:
        return "0"
    last = max(floor(log10(error / 3)) if error else -400, floor(log10(size)) - 9)
    if -7 <= last <= 3 or (1e-3 < size < 1e7 and error):
        return f"{round(value, -last) + 0.0:,.{max(-last, 0)}f}"
    return f"{value:.{max(floor(log10(size)) - last + 1, 1)}g}"


def _with_error(estimate: Mapping[str, Any] | None) -> str | None:
    if not estimate or estimate["value"] is None:
        return None
    value, error = estimate["value"], estimate["error"]
    if not error or error < 1e-10 * abs(value):
        return f"{value:.10g}"
    return f"{rounded(value, error)} ± {rounded(error, error)}"


def _heading(findings: Findings, name: str) -> str:
    unit = findings["units"][name]
    return f"{findings['titles'][name]}" + f" ({unit})" * bool(unit)


def _answer(findings: Findings, settings: Settings) -> str:
    name, own = next(iter(findings["statistics"].items()))
    low, high = (own[f"quantile_{each:.12g}"] for each in interval(settings["level"]))
    failed = f", of which {findings['failed']:,} failed" * bool(findings["failed"])
    unit = f" {findings['units'][name]}".rstrip()
    text = (
        f"Over {findings['runs']:,} runs{failed}, '{findings['titles'][name]}' has mean "
        f"{_with_error(own['mean'])}{unit} and standard deviation {_with_error(own['std'])}{unit}. "
        f"It lies between {rounded(low['value'], low['error'])} and "
        f"{rounded(high['value'], high['error'])}{unit} with probability "
        f"{100 * settings['level']:g}%."
    )
    indices = findings["chaos"]["outputs"][name]["indices"] if findings["chaos"] else []
    if len(indices) > 1:
        text += (
            f" '{indices[0]['parameter']}' matters most: it has a part in "
            f"{indices[0]['total']:.0%} of the variance."
        )
    return text


def _failures(findings: Findings) -> Section:
    causes = "; ".join(f"{count:,} because {cause}" for cause, count in findings["causes"].items())
    rows = [
        {
            "Run": str(row["run"]),
            "Parameters": row["parameters"],
            "Cause": row["cause"],
            "Last line of its output": row["error_output"].rpartition("\n")[2],
        }
        for row in findings["first_failures"]
    ]
    text = (
        f"Runs failed: {causes}. They are in samples.parquet without outputs, and in "
        "failures.parquet with their error output."
    )
    return Section("Failed runs", text, rows)


def _statistics(findings: Findings, settings: Settings) -> Section:
    labels = {
        "Mean": "mean",
        "Standard deviation": "std",
        "Skewness": "skewness",
        "Kurtosis": "kurtosis",
    }
    rows = [
        {"Output": _heading(findings, name)}
        | {label: _with_error(own[key]) for label, key in labels.items()}
        for name, own in findings["statistics"].items()
    ]
    sources = [f"the samples of '{settings['inputs']}'"] * bool(settings["inputs"])
    sources += [SAMPLINGS[settings["sampling"]]] * any(
        isinstance(each, dict) for each in settings["parameters"].values()
    )
    text = f"From {' and '.join(sources)}. ± is one standard error of the Monte Carlo estimate"
    text += "." if settings["sampling"] == "random" else ", on the safe side for this design."
    if settings["inputs"]:
        text += " It leaves out the error of that study's own fit to its data, which may be larger."
    if len(rows) < findings["outputs"]:
        text += (
            f" statistics.parquet has all {findings['outputs']:,} outputs; a long one is shown "
            "here where it is most uncertain, and where it is likeliest to exceed a threshold."
        )
    figures = [
        ("profiles", "Outputs with many entries: the mean, the interval and a few runs."),
        (
            "convergence",
            "The mean of the first runs, with two standard errors of as many random draws.",
        ),
    ]
    return Section("Moments", text, rows, figures)


def _tails(findings: Findings) -> Section:
    labels = {
        key: f"{100 * each['argument']:g}% quantile"
        if key.startswith("quantile")
        else f"Chance of exceeding {each['argument']:g}"
        for own in findings["statistics"].values()
        for key, each in own.items()
        if each["argument"] is not None
    }
    rows = [
        {"": label}
        | {
            _heading(findings, name): _with_error(own.get(key))
            for name, own in findings["statistics"].items()
        }
        for key, label in labels.items()
    ]
    text = "Where no run exceeds a threshold, or every run does, the error is that of one run."
    figures = [
        (
            "distributions",
            "Each output's density, with its interval shaded, and the chance that it exceeds a "
            "value.",
        )
    ]
    return Section("Quantiles and exceedance", text, rows, figures)


def _drivers(findings: Findings) -> Section:
    scatter = ("scatter", "The first runs, against the parameters that matter most.")
    if not findings["chaos"]:
        return Section(
            "Inputs",
            "No Sobol indices are given: they need independent parameters and a chaos.",
            (),
            [scatter],
        )
    rows = [
        {
            "Output": findings["titles"][name],
            "Parameter": row["parameter"],
            "First order": f"{row['first']:.4f}",
            "Total": f"{row['total']:.4f}",
            "Error": f"{row['error']:.1g}",
        }
        for name, own in findings["chaos"]["outputs"].items()
        for row in own["indices"][:MOST_SHOWN]
    ]
    text = (
        "A first-order Sobol index is the share of the variance that a parameter causes alone. A "
        "total index adds its interactions."
    )
    return Section(
        "What drives the scatter",
        text,
        rows,
        [("sensitivity", "Sobol indices, with their errors."), scatter],
    )


def _chaos(findings: Findings) -> Section:
    rows = [
        {
            "Output": _heading(findings, name),
            "Terms": own["terms"],
            "Degree": own["degree"],
            "Held-out error": f"{own['error']:.2g}",
            "Mean": _with_error(findings["statistics"][name].get("chaos_mean")),
            "Standard deviation": _with_error(findings["statistics"][name].get("chaos_std")),
        }
        for name, own in findings["chaos"]["outputs"].items()
    ]
    text = (
        f"Fitted to {findings['chaos']['runs']:,} runs. The error is the mean square over the "
        "variance, on runs that had no part in choosing the terms. "
        "Where it is small, these moments are more exact than those above."
    )
    return Section("Sparse polynomial chaos", text, rows)
