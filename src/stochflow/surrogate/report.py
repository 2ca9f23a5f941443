"""The words of a surrogate study's report."""

from collections.abc import Mapping
from typing import Any

from stochflow.runtime.models.outputs import base_name
from stochflow.runtime.report import Report, Section
from stochflow.runtime.words import counted
from stochflow.surrogate.findings import Findings, checks

Settings = Mapping[str, Any]
MOST_SHOWN = 20


def surrogate_report(findings: Findings, settings: Settings) -> Report:
    if not findings["outputs"]:
        return Report(_next_steps(findings), False, [], [_domain(findings)], findings)
    sections = [_fits(findings), _choice(findings, settings), _domain(findings)]
    if "convergence" in findings:
        sections.insert(1, _convergence(findings))
    if findings["failed"] or findings["validation"]["failed"]:
        sections.insert(0, _failures(findings))
    return Report(
        _answer(findings) + _predicted(findings), False, checks(findings), sections, findings
    )


def _next_steps(findings: Findings) -> str:
    return (
        f"There is no surrogate yet. Run your model at the {findings['nodes']:,} points in "
        f"`{findings['grid']}`. Save a copy of that table outside the results folder, with a "
        "column added for each output. Then add `results: YOUR_TABLE.csv` to the study, and run it "
        "again."
    )


def _answer(findings: Findings) -> str:
    count, rational = findings["outputs"], findings["rational"]
    text = f"A surrogate from {findings['nodes'] - findings['failed']:,} runs"
    if count == 1:
        fit = findings["fits"][0]
        orders = f"(M, K, L) = ({fit['M']}, {fit['K']}, {fit['L']})"
        text += f": a ratio of polynomials with {orders}." if rational else ": a polynomial."
        text += f" The data's roughness is {fit['roughness']:.3g}."
    else:
        text += (
            f": a ratio of polynomials for {rational:,} of its {count:,} outputs, and a polynomial "
            f"for {count - rational:,}."
        )
    if findings["poles"]:
        return f"{text} It may have a pole in the domain, so its error has no bound."
    subject = "mean error" if count == 1 else f"worst mean error, of {findings['worst_output']},"
    text += f" The {subject} is estimated at {_percent(findings['relative_error'])} of the range."
    if (measured := findings["measured_relative_error"]) is not None:
        runs = findings["validation"]["count"] - findings["validation"]["failed"]
        whose = "it" if count == 1 else "the worst"
        text += f" On {runs:,} further runs, {whose} was measured at {_percent(measured)}."
    return text


def _predicted(findings: Findings) -> str:
    if "predictions" not in findings:
        return ""
    points = counted(findings["predictions"], "point")
    return f" predictions.parquet has its values at the {points} of {findings['predicted']}."


def _convergence(findings: Findings) -> Section:
    errors = {"relative_error": "Mean error, estimated"}
    if findings["measured_relative_error"] is not None:
        errors["measured_relative_error"] = "Mean, measured"
    rows = [
        {"Nodes": row["nodes"], "Roughness": f"{row['roughness']:.3g}"}
        | {
            title: "no bound" if row["poles"] else _percent(row[key])
            for key, title in errors.items()
        }
        for row in findings["convergence"]
    ]
    text = (
        "The worst output on each grid, with errors as shares of its range. Roughness falls as a "
        "steep slope is resolved, and stays at a true jump. convergence.parquet has every output."
    )
    return Section("Other grids", text, rows)


def _percent(share: float) -> str:
    return f"{100 * share:.0f}%" if share >= 0.1 else f"{100 * share:.2g}%"


def _fits(findings: Findings) -> Section:
    text = (
        "Errors are absolute, between the nodes, and means follow the parameters' distributions. "
        "The data cannot tell where in a gap a jump lies, "
        "so the largest error there is the jump's height, and the mean falls with the gap's width. "
        "A feature that no node touches is in neither estimate. Roughness is the share by which "
        "the polynomial of full degree varies more than the data: about 2 for a step."
    )
    fits, units = findings["fits"], findings["units"]
    if findings["outputs"] > MOST_SHOWN:
        text += f" These are the worst {MOST_SHOWN} outputs, and fits.parquet has all."
        fits = sorted(fits, key=lambda row: -row["mean_error"] / (row["range"] or float("inf")))
    errors = {"mean_error": "Mean error, estimated", "largest_error": "Largest, estimated"}
    if findings["measured_relative_error"] is not None:
        errors |= {
            "measured_mean_error": "Mean, measured",
            "measured_largest_error": "Largest, measured",
        }
    rows = [
        {
            "Output": row["output"],
            **({"Unit": units.get(base_name(row["output"]))} if units else {}),
            "M, K, L": ",\N{NO-BREAK SPACE}".join(str(row[key]) for key in "MKL"),
        }
        | {"Roughness": f"{row['roughness']:.3g}", "Range": row["range"]}
        | {title: "no bound" if row["pole"] else f"{row[key]:.2g}" for key, title in errors.items()}
        for row in fits[:MOST_SHOWN]
    ]
    figures = [
        ("response", "Along the grid line on which each output varies most, worst output first."),
        ("surface", "The worst output over its two most varied variables. Dots mark the nodes."),
        ("outputs", "Every output's estimated error, and the degree of its denominator."),
    ]
    return Section("The surrogate", text, rows, figures)


def _choice(findings: Findings, settings: Settings) -> Section:
    text = (
        "M and L are the degrees of numerator and denominator, and K degrees above M fix the "
        "latter. "
    )
    if settings["method"] == "collocation":
        text += "Collocation was asked for, so L = 0."
    elif settings["orders"]:
        text += "They were fixed in the config. fits.parquet gives any damping against a pole."
    elif settings["choice"] == "paper":
        text += (
            "The paper's front weighs e_L2 against e_SI, and starts at the most accurate member."
        )
    else:
        text += (
            "Smooth data get the polynomial through them. For rough data, the front holds the "
            "candidates that no other beats both in misfit at the nodes and in excursion between "
            "them. Each member is proved to have no pole, and the choice balances the two."
        )
    if findings["limited"]:
        text += " Rough outputs are cut off at the range that their data make plausible."
    if settings["smoother"]:
        text += f" The member {settings['smoother']} further on was asked for, or else the last."
    figures = [
        (
            "front",
            "The worst output's candidates. e_L2 is the error at the nodes over the data's size, "
            "and e_SI the share by which the total variation differs from the data's. Poles far "
            "off the scale are left out.",
        ),
        ("spectrum", "Legendre coefficients of its data: a steady fall means smooth data."),
    ]
    return Section("The choice", text, figures=figures)


def _domain(findings: Findings) -> Section:
    text = (
        "The nodes are Gauss-Lobatto points, and a point outside these ranges is an error. An "
        "unbounded distribution is cut where it leaves out a probability of 10⁻⁹."
    )
    if (rounding := findings.get("rounding", 0)) > 1e-9:
        text += (
            f" The table's coordinates are off the nodes by up to {100 * rounding:.2g}% of a gap. "
            "Its results are taken to belong to the nodes themselves."
        )
    rows = [
        {
            "Variable": row["variable"],
            "From": f"{row['lower']:.9g}",
            "To": f"{row['upper']:.9g}",
            "Scale": "logarithmic" if row["logarithmic"] else "linear",
            "Nodes": row["nodes"],
        }
        for row in findings["domain"]
    ]
    return Section("The domain", text, rows, [("nodes", "The nodes of each variable.")])


def _failures(findings: Findings) -> Section:
    validation = findings["validation"]
    text = f"{findings['failed']:,} of {findings['nodes']:,} nodes failed, and were filled in."
    if validation["failed"]:
        text += f" {validation['failed']:,} validation runs failed, and are left out."
    rows = [
        {"Point": row["point"], "Cause": _gist(row["cause"])}
        for row in [*findings["failures"], *validation["failures"]][:MOST_SHOWN]
    ]
    return Section("Failed runs", text, rows)


def _gist(cause: str) -> str:
    first, *output = cause.strip().splitlines()
    return ": ".join([first, *output[-1:]])[:300]
