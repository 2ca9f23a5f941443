"""The words of a calibration study's report."""

from math import floor, log10
from typing import Any

from stochflow.calibration.findings import Findings, Settings, checks, is_informal, prior_checks
from stochflow.runtime.report import Report, Section
from stochflow.runtime.words import counted

MOST_NAMED, MOST_ROWS = 3, 60
METHODS = {
    "adaptive": "The posterior was explored by tempering from the prior and by climbing from many "
    "starts, and then sampled with a mixture fitted to it.",
    "glue": "Draws of the prior were weighted by their likelihood (GLUE).",
    "marginal": "Markov chains proposed from the marginal posteriors (enhanced GLUE).",
    "metropolis": "Random-walk Metropolis chains started apart, and ran until they agreed.",
}
DIAGNOSTICS = {
    "specimen": "Specimen",
    "runs": "Model runs",
    "nonfinite": "Not finite",
    "effective": "Effective samples",
    "behavioural": "Behavioural runs",
    "efficiency": "Worth of a draw",
    "largest_weight": "Largest weight",
    "r_hat": "R̂",
    "acceptance": "Acceptance",
}


def calibration_report(findings: Findings, settings: Settings) -> Report:
    sections = [each(findings, settings) for each in (_parameters, _predictions, _sampling)]
    if findings["validation"]:
        sections.append(_validation(findings, settings))
    answer, simulated = _answer(findings, settings), settings["truth"] is not None
    return Report(answer, simulated, checks(findings, settings), sections, findings)


def _number(row: dict[str, Any], value: float) -> str:
    """To the second digit of the parameter's standard deviation."""
    if abs(value) < 1e-9 * row["std"]:
        return "0"
    digits = floor(log10(abs(value) or 1)) - floor(log10(row["std"] or 1)) + 2
    digits = min(max(digits, 2), 12)
    return (
        f"{float(f'{value:.{digits}g}'):,.0f}"
        if 10**digits <= abs(value) < 1e7
        else f"{value:#.{digits}g}".rstrip(".")
    )


def _answer(findings: Findings, settings: Settings) -> str:
    nuisances = {*findings["noises"], *findings["correlation_lengths"]}
    rows = [row for row in findings["parameters"] if row["parameter"] not in nuisances]
    named = ", ".join(
        "{0} = {2}{1} ({3} to {4})".format(
            row["parameter"],
            f" {findings['units'].get(row['parameter'], '')}".rstrip(),
            *(_number(row, row[key]) for key in ("median", "lower", "upper")),
        )
        for row in rows[:MOST_NAMED]
    )
    kind = "GLUE bounds" if is_informal(settings) else "intervals"
    text = f"From {counted(findings['residuals']['count'], 'reading')}: {named}"
    text += f" and {len(rows) - MOST_NAMED:,} more" * (len(rows) > MOST_NAMED)
    text += f", as medians with {100 * settings['level']:g}% {kind}."
    if findings["exact"]:
        text += " The model fits the data exactly: the noise is zero, to the floor of its prior."
    if any(each.get("search_cut_short") for each in findings["fits"]):
        text += (
            " The search found peaks of different heights, and `max_runs` cut it short; "
            "raise that to make sure that none was missed."
        )
    return " ".join([text, *(each.advice for each in prior_checks(findings) if not each.passed)])


def _prior(law: dict[str, list[float]]) -> str:
    ((family, numbers),) = law.items()
    return f"{family} ({', '.join(f'{each:.4g}'.replace('1e+300', '∞') for each in numbers)})"


def _parameters(findings: Findings, settings: Settings) -> Section:
    titles = {"mean": "Mean", "std": "Std", "lower": f"{100 * settings['level']:g}% from"}
    titles |= {"upper": "to", "best": "Best fit"}
    truth = settings["truth"]
    rows = [
        {"Parameter": (name := row["parameter"]), "Prior": _prior(findings["priors"][name])}
        | {title: _number(row, row[key]) for key, title in titles.items()}
        | ({"Truth": truth.get(name)} if truth else {})
        for row in findings["parameters"][:MOST_ROWS]
    ]
    text = "The best fit has the greatest likelihood inside the priors' ranges."
    if is_informal(settings):
        text += (
            " The likelihood is informal, so the bounds are not probabilities, and the noise is "
            "each run's own root mean square error."
        )
    if len(findings["parameters"]) > MOST_ROWS:
        text += f" These are the first {MOST_ROWS}; parameters.parquet holds all."
    figures = [
        ("marginals", "Each posterior and its prior. The bar below is the posterior's interval."),
        ("corner", "Pairs of parameters, with their correlations."),
    ]
    return Section("Parameters", text, rows, figures)


def _predictions(findings: Findings, settings: Settings) -> Section:
    level = f"{100 * settings['level']:g}%"
    text = (
        "Errors are those of the model's median. An efficiency (Nash-Sutcliffe) of 1 is a perfect "
        "fit, and 0 is no better than the readings' mean."
    )
    if any(each != "independent" for each in settings["correlation"].values()):
        text += f" The noise is correlated along '{findings['along']}'"
        text += "." if findings["along"] != "row" else ", the row's number; `along` names a column."
    if findings["missing"]:
        text += f" Rows without a reading or an input ({findings['missing']:,}) are not fitted."
    if shares := [
        each["beats_mean"] for each in findings["fits"] if each["beats_mean"] is not None
    ]:
        text += (
            f" On the held-out readings, {sum(shares) / len(shares):.1%} of the samples beat that "
            "mean."
        )
    rows = [
        {
            "Output": row["output"] or None,
            "Readings": f"{row['readings']:,} {row['role']}",
            "Root mean square error": row["error"],
            "Efficiency": row["efficiency"],
            f"In the {level} band": f"{row['coverage']:.0%}",
        }
        for row in findings["agreement"][:MOST_ROWS]
    ]
    figures = [
        ("bands", f"The data, with {level} bands."),
        ("residuals", "Residuals of the best fit, decorrelated and over the noise."),
    ]
    return Section("Predictions", text, rows, figures)


def _sampling(findings: Findings, settings: Settings) -> Section:
    fits, text = findings["fits"], METHODS[settings["method"]]
    if settings["method"] == "adaptive" and any("r_hat" in each for each in fits):
        text += " Where its weights were too uneven, Markov chains took over."
    text += " A run whose output is not finite has no likelihood."
    if findings["log_evidence"] is not None:
        error = sum(each["log_evidence_error"] ** 2 for each in fits) ** 0.5
        text += (
            f" The logarithm of the evidence is {findings['log_evidence']:.3f} ± {error:.3f}; of "
            "two models for the same readings, the higher is the better supported."
        )
    keys = [key for key in DIAGNOSTICS if any(each.get(key, "") != "" for each in fits)]
    worst = sorted(fits, key=lambda each: each["effective"])[:10]
    text += " The fits with the fewest effective samples are listed." * (len(fits) > len(worst))
    return Section(
        "Sampling", text, [{DIAGNOSTICS[key]: each.get(key) for key in keys} for each in worst]
    )


def _validation(findings: Findings, settings: Settings) -> Section:
    cases = f"readings left out in up to {settings['folds']} folds"
    if settings["test"]:
        cases = "the fresh cases of `test`"
        cases += f", averaged over the {len(findings['fits']):,} fits" * (len(findings["fits"]) > 1)
    text = (
        f"The mean squared error of prediction (MSEP), for {cases}. "
        "It cannot be expected to fall below the variance of the "
        "noise. On a curved ridge or between modes, the posterior mean is a poor point, and the "
        "median prediction is the one to use."
    )
    for row in findings["validation"]:
        text += f" In a fit by `{row['method']}`, {row['failure']}." * bool(row["failure"])
    titles = {"method": "Method", "output": "Output", "msep": "MSEP at the posterior mean"}
    titles |= {"error": "Its standard error", "predictive_msep": "MSEP of the median prediction"}
    rows = [
        {
            title: None if row[key] == "" else row[key]
            for key, title in (titles | {"runs": "Model runs"}).items()
        }
        for row in findings["validation"][:MOST_ROWS]
    ]
    return Section(
        "Validation" if settings["test"] else "Cross-validation", text.replace("`", ""), rows
    )
