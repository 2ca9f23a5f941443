"""The words of a field study's report."""

from collections.abc import Mapping
from typing import Any

from stochflow.field.findings import ERROR_NAMES, checks
from stochflow.runtime.report import Report, Section
from stochflow.runtime.words import counted

Findings = Mapping[str, Any]
DESCRIPTIONS = {
    "conditional": "Conditional histograms of {modes} modes, as a {basis} chaos of order {order}",
    "marginals": (
        "Each point's own distribution under a normal copula, as a {basis} chaos of order {order}"
    ),
    "maxent": "A maximum-entropy density of {modes} modes, as a {basis} chaos of order {order}",
    "mixture": "A mixture of {components} normal laws on {modes} modes",
    "normal": "A normal law on {modes} modes",
}


def field_report(findings: Findings, settings: Mapping[str, Any]) -> Report:
    simulated = isinstance(settings["data"], dict)
    sections = [
        _samples(findings),
        _data(findings, settings),
        _reduction(findings),
        _choice(findings),
        _intervals(findings),
        *_extras(findings),
    ]
    return Report(_answer(findings, settings), simulated, checks(findings), sections, findings)


def _answer(findings: Findings, settings: Mapping[str, Any]) -> str:
    model, data, intervals = findings["model"], findings["data"], findings["intervals"]
    errors = {row["statistic"]: row["error"] for row in findings["validation"]["errors"]}
    description = DESCRIPTIONS.get(model["label"], DESCRIPTIONS[model["density"]]).format_map(
        model | {"modes": findings["reduction"]["modes"], "basis": model["basis"].title()}
    )
    lower, upper = intervals["median_std_bounds"]
    return (
        (
            f"{description}, fitted to {data['realizations']:,} realizations of "
            f"{data['points']:,} points. Its {settings['draws']:,} samples miss the data's "
            f"covariance by {_percent(errors['covariance'])}% and their rank correlation by "
            f"{_percent(errors['rank_correlation'])}%, in squared norms. With this much data, a "
            f"typical point's true standard deviation is {lower:.2f} to {upper:.2f} times the "
            f"model's ({100 * intervals['level']:g}% interval)."
        )
        .replace(" 1 modes", " 1 mode")
        .replace(" 1 points", " 1 point")
    )


def _percent(value: float) -> str:
    return f"{value:.0f}" if value >= 10 else f"{max(value, 1e-4):.2g}"


def _samples(findings: Findings) -> Section:
    validation = findings["validation"]
    text = (
        f"Errors are 100 ‖samples − data‖² / ‖data‖², over {validation['draws']:,} draws and "
        f"{validation['points']:,} points. A resample of the data shows how much of an error is "
        "noise; the checks allow twice that, or 1%. Mean skewness is "
        f"{validation['sample_skewness']:.2f} in the samples and "
        f"{validation['data_skewness']:.2f} in the data."
    )
    is_marginals = findings["model"]["density"] == "marginals"
    if abs(validation["sample_skewness"] - validation["data_skewness"]) > 0.3 and not is_marginals:
        text += " If skewness matters, `density: marginals` follows the data's more closely."
    rows = [
        {
            "Statistic": ERROR_NAMES[row["statistic"]],
            "Error (%)": round(row["error"], 4),
            "Unsquared (%)": round(row["unsquared_error"], 2),
            "A resample's error (%)": round(row["resample_error"], 2),
        }
        for row in validation["errors"]
    ]
    figures = [
        ("paths", "Realizations of the data, spread over the record, beside sampled ones."),
        (
            "marginals",
            "Distributions at the points with the largest, the median and the smallest spread.",
        ),
        ("dependence", "Correlation and rank correlation between the points."),
    ]
    return Section("Samples against the data", text, rows, figures)


def _data(findings: Findings, settings: Mapping[str, Any]) -> Section:
    data = findings["data"]
    source = ", ".join(findings["inputs"])
    if isinstance(settings["data"], dict):
        source = f"The simulated {settings['data']['simulate'].replace('_', ' ')}"
    used = data["rows"] - sum(data["rows_left_out"].values())
    text = (
        f"{source}: {used:,} of {data['rows']:,} rows were used, from {len(data['sensors']):,} "
        "sensors."
    )
    if data["rows_left_out"]:
        text += " excluded.parquet lists every run of rows that was left out."
    rows = [
        {"Left out": f"Column '{name}'", "Why": f"It {why}"}
        for name, why in data["ignored_columns"].items()
    ]
    for reason, count in data["rows_left_out"].items():
        why = reason.capitalize()
        if reason == "missing value":
            why += ", most often of " + ", ".join(data["most_often_missing"])
        if reason != "glitch" or count > sum(run["rows"] for run in data["glitches"]):
            rows.append({"Left out": counted(count, "row"), "Why": why})
    for run in data["glitches"]:
        span = run["first"] if run["rows"] == 1 else f"{run['first']} to {run['last']}"
        file = f" of {run['file']}" if len(findings["inputs"]) > 1 else ""
        rows.append({"Left out": span + file, "Why": "Glitch in " + ", ".join(run["sensors"][:12])})
    figures = [
        ("record", "Some sensors over the record's start. Shaded stretches became realizations."),
        ("activity", "How far each realization is from the mean field."),
    ]
    return Section("What was used and what was left out", text, rows, figures)


def _reduction(findings: Findings) -> Section:
    reduction = findings["reduction"]
    text = (
        f"Kept modes: {reduction['modes']:,}, holding {100 * reduction['variance']:.2f}% of the "
        "variance."
    )
    if reduction["standardized"]:
        text += " The points differ so much in scale that each was standardized first."
    if findings["model"]["density"] == "marginals":
        text += " The chosen model acts on the points themselves and does not use the modes."
    figures = [
        ("spectrum", "The Karhunen-Loève spectrum."),
        ("modes", "The leading modes: the field's change per standard deviation of each variable."),
    ]
    return Section("Reduction", text, figures=figures)


def _choice(findings: Findings) -> Section:
    text = (
        "Each model was fitted with consecutive blocks of the record held out, and scored on "
        "them; a lower energy score is better. Novelty well below 1 means that a model replays "
        "its training data. Among new models within two standard errors of the best score, the "
        "simplest with about the least mismatch is chosen. Mismatch is the sum of the four "
        "errors above, less the histograms' noise; it is measured only where the score leaves "
        "several models to choose from."
    )
    if repair := findings["model"].get("repair"):
        text += (
            " The copula's correlation matrix was not positive definite, and was moved by "
            f"{repair:.2g}%."
        )
    rows = [
        {
            "Model": row["model"] + " ← chosen" * row["chosen"],
            "Energy score": "not fitted" if row["score"] is None else f"{row['score']:.5g}",
            "Novelty": row["novelty"] and f"{row['novelty']:.2f}",
            "Outside central 99% (%)": row["outside"] and f"{100 * row['outside']:.2f}",
            "Mismatch (%)": row["mismatch"] and f"{row['mismatch']:.2f}",
        }
        for row in findings["comparison"]
    ]
    return Section(
        "Choice of model",
        text,
        rows,
        [("comparison", "Bars are two standard errors of the difference.")],
    )


def _intervals(findings: Findings) -> Section:
    intervals = findings["intervals"]
    text = (
        "Intervals come from the Fisher information, which takes the modes as known and the "
        "realizations as independent."
    )
    if intervals["intervals"] == "bootstrap":
        length = intervals["block_length"]
        units = (
            "single realizations"
            if length == 1
            else f"blocks of about {length:.0f} consecutive realizations"
        )
        text = (
            f"Intervals come from running the whole chain again on {intervals['replicates']:,} "
            f"resamples of {units}."
        )
    if shares := findings.get("ensemble"):
        text += (
            f" In ensemble.parquet, limited data cause {100 * shares['median_point']:.1f}% of the "
            f"variance at the median point, and {100 * shares['rms_deviation']:.1f}% of that of a "
            "realization's RMS deviation."
        )
    figures = [
        ("moments", "Mean and standard deviation at each point."),
        (
            "shrinkage",
            "Typical half-width against the amount of data. Coefficients stay wide while the "
            "data cannot tell neighbouring modes apart.",
        ),
    ]
    return Section("What limited data leave unknown", text, figures=figures)


def _extras(findings: Findings) -> list[Section]:
    if not (interpolation := findings.get("interpolation")):
        return []
    text = (
        f"Interpolated linearly between the sensors: {', '.join(interpolation['targets'])}. "
        "Fluctuations finer than the sensors' spacing are lost."
    )
    if share := interpolation["leave_one_out"]:
        text += (
            f" Interpolating a measured sensor from the others typically gives {share:.2f} times "
            "its standard deviation."
        )
    return [Section("Unmeasured points", text)]
