"""The findings of a design study, and the words of its report."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from stochflow.design.results import place_names, ties
from stochflow.errors import listed
from stochflow.runtime.report import Check, Report, Section
from stochflow.runtime.tables import read_columns, read_notes, read_rows

Facts = Mapping[str, Any]
SHOWN_ROWS, MOST_PLACES = 10, 6
MOST_ERROR, LEAST_SOUND = 10.0, 75.0  # in percent


def design_report(paths: Mapping[str, Any], settings: Facts) -> Report:
    designs, gains = read_rows(paths["designs"]), read_rows(paths["gains"])
    is_tied = ties(read_columns(paths["designs"]), settings["level"]).tolist()
    places = place_names(paths["candidates"])
    findings = read_notes(paths["designs"]) | {
        "best": designs[0],
        "places": [places[row] for row in designs[0]["sensors"] if places[row]],
        "tied": [row["sensors"] for row, tied in zip(designs, is_tied, strict=True) if tied][1:],
        "prior_utility": gains[0]["utility"],
        "order": [row["sensor"] for row in gains[1:]],
    }
    sections = [
        _sensors(paths, gains),
        _ranking(designs, is_tied, places, findings, settings),
        _components(read_rows(paths["components"]), settings),
        _method(findings, settings),
    ]
    return Report(_answer(findings), False, _checks(findings), sections, findings)


def _answer(findings: Facts) -> str:
    best, tied, prior = findings["best"], findings["tied"], findings["prior_utility"]
    rows = f"row{'s' * (len(best['sensors']) > 1)} {listed(best['sensors'], 30)}"
    error = f" ± {best['error']:.2g}" if best["error"] else ""
    where = f" ({'; '.join(findings['places'])})" * (0 < len(findings["places"]) <= MOST_PLACES)
    text = (
        f"Measure at {rows} of the candidates, counted from 0{where}. "
        f"The {findings['utility']} is then "
        f"{best['utility']:.4g}{error}, against {prior:.4g} with no sensor."
    )
    if best["utility"] > 0.99 * prior - 2 * best["error"]:
        text += " That is next to no gain: these sensors say little about it."
    if tied:
        others = "One other design" if len(tied) == 1 else f"{len(tied):,} other designs"
        text += f" {others} cannot be told from this one, such as {listed(tied[0])}."
    return text


def _checks(findings: Facts) -> list[Check]:
    best = findings["best"]
    if not best["error"]:
        return []
    error = 100 * best["error"] / best["utility"]
    remedy = "Raise `draws`" if findings["method"] == "global" else "Use `method: global`"
    advice = f"Rare draws of the prior decide it. {remedy}."
    checks = [Check("Standard error of the best utility", error, MOST_ERROR, advice, "%")]
    if findings["method"] == "global":
        name = "Simulated data sets whose posterior was found"
        advice = "The model is rough for this noise. Narrow the priors, or smooth the model."
        checks.append(Check(name, 100 * findings["sound"], LEAST_SOUND, advice, "%", at_least=True))
    return checks


def _sensors(paths: Mapping[str, Path], gains: list[dict[str, Any]]) -> Section:
    candidates, places = (
        read_columns(paths["candidates"]),
        read_notes(paths["candidates"])["places"],
    )
    rows = [
        {"Row": row["sensor"]}
        | {name: candidates[f"place_{k}"][row["sensor"]].item() for k, name in enumerate(places, 1)}
        | {
            "Utility with it": row["utility"],
            "Left (%)": 100 * row["utility"] / gains[0]["utility"],
        }
        for row in gains[1:]
    ]
    text = (
        "The best design's sensors, each the one that adds most to those above it. Lower utility "
        "is better. The best design with fewer sensors need not be the top of this list."
    )
    figures = [
        ("sensors", "The candidates, and how far the prior moves each reading beside its noise."),
        ("gains", "The utility as the chosen sensors are added."),
    ]
    return Section("The chosen sensors", text, rows[: 5 * SHOWN_ROWS], figures)


def _ranking(
    designs: list[dict[str, Any]],
    is_tied: list[bool],
    places: list[str],
    findings: Facts,
    settings: Facts,
) -> Section:
    has_errors = any(row["error"] for row in designs)
    is_named = 0 < len(findings["places"]) <= MOST_PLACES
    rows = [
        {"Rows": listed(row["sensors"])}
        | ({"Places": "; ".join(places[k] for k in row["sensors"])} if is_named else {})
        | {"Utility": row["utility"]}
        | ({"Standard error": row["error"], "Draws": row["draws"]} if has_errors else {})
        | {"Verdict": "best" if not k else "not told from the best" if is_tied[k] else "worse"}
        for k, row in enumerate(designs[:SHOWN_ROWS])
    ]
    text = {
        "listed": "The listed designs were ranked.",
        "exhaustive": f"Every possible design was tried, {findings['tried']:,} in all.",
    }.get(
        findings["search"],
        f"Sensors were added one by one and then exchanged, through {findings['tried']:,} full "
        "designs. A better one may exist.",
    )
    caption = "The leading designs."
    if has_errors:
        text += (
            " All share their random numbers, so the verdict rests on the error of each "
            "difference, and designs whose bars overlap may still be told apart."
        )
        caption = f"The leading designs, with {100 * settings['level']:g}% intervals."
    return Section("The ranking", text, rows, [("ranking", caption)])


def _components(components: list[dict[str, Any]], settings: Facts) -> Section:
    rows = [
        {
            "Name": row["component"],
            "Prior": row["prior_std"],
            "Expected after": row["posterior_std"],
        }
        for row in components[:SHOWN_ROWS]
    ]
    text = "Standard deviations before and after measuring with the best design."
    if len(components) > SHOWN_ROWS:
        text += f" components.parquet has all {len(components):,}."
    caption = "The expected posterior standard deviation, as a share of the prior's."
    title = "The prediction" if settings["prediction"] else "The parameters"
    return Section(title, text, rows, [("components", caption)])


def _method(findings: Facts, settings: Facts) -> Section:
    if findings["method"] == "global":
        text = (
            "The global approach: data were simulated from the prior, and the posterior covariance "
            "of each data set was averaged."
        )
    elif settings["method"] == "auto":
        text = "The models are linear and the priors normal, so the local approach is exact."
    else:
        where = "averaged over the prior" if settings["at"] == "prior" else "at one point"
        text = (
            f"The local approach, {where}. It is exact only for linear models with normal priors, "
            "and cannot see that distant parameters give the same readings."
        )
    rows = [
        {
            "Model": key,
            "Runs": own["runs"],
            "Replaced by": f"a polynomial of degree {degree}"
            if (degree := own["polynomial_degree"])
            else None,
        }
        for key, own in findings["models"].items()
    ]
    return Section("The method", text, rows)
