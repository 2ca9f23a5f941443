"""The words of a deconvolution study's report."""

from collections.abc import Mapping
from math import floor, log10
from typing import Any

from stochflow.deconvolution.findings import Findings, checks
from stochflow.deconvolution.units import estimate_units
from stochflow.runtime.report import Report, Section
from stochflow.runtime.words import counted

Settings = Mapping[str, Any]
STATISTICS = {
    "curve": "Curve",
    "peak": "Peak",
    "peak_time": "Time of the peak",
    "area": "Area",
    "absorption_rate": "Absorption rate",
    "elimination_rate": "Elimination rate",
}
TRANSPORT = {"absorption_rate": "Rise rate", "elimination_rate": "Fall rate"}


def deconvolution_report(findings: Findings, settings: Settings) -> Report:
    sections = [_records(findings), _population(findings, settings)]
    if findings["episodes"]:
        sections.insert(0, _episodes(findings, settings))
    if findings["convergence"]:
        sections.append(_convergence(findings))
    if findings["validation"]:
        sections.append(_validation(findings, settings))
    simulated = settings["simulate"] is not None or settings["simulated"]
    return Report(
        _answer(findings, settings), simulated, checks(findings, settings), sections, findings
    )


def _amount(value: str | None, unit: str | None) -> str:
    return " ".join(filter(None, [value, unit]))


def _interval(values: list[float] | None) -> str | None:
    """With two digits of its width and of the estimate, at least."""
    if values is None:
        return None
    estimate, lower, upper = values
    finest = min(filter(None, [2 * (upper - lower), abs(estimate), 10 * abs(lower)]), default=1)
    decimals = min(max(1 - floor(log10(finest)), 0), 6)
    return f"{estimate:.{decimals}f} ({lower:.{decimals}f} to {upper:.{decimals}f})"


def _answer(findings: Findings, settings: Settings) -> str:
    count, episodes = sum(findings["statuses"].values()), findings["episodes"]
    text = f"{counted(count, 'episode')} in {counted(findings['records'], 'record')}."
    if not count:
        text = (
            f"No episode in {counted(findings['records'], 'record')}: the readings never stay "
            "above their noise."
        )
    if not findings["readings"].get("used"):
        text = "No reading is usable: the sensor was off throughout."
    if explained := [row for row in episodes if row["status"] not in ("unexplained", "no signal")]:
        top, unit = max(explained, key=lambda row: row["peak"][0]), findings["units"]["input"]
        among = "" if count == len(episodes) else f" of the first {len(episodes)}"
        where = "Its peak" if count == 1 else f"The highest peak{among}, in {top['episode']},"
        above = " above its baseline" * bool(
            settings["distance"] and findings["population"]["rests"]
        )
        text += (
            f" {where} is {_amount(_interval(top['peak']), unit)}{above}, with its "
            f"{100 * settings['level']:g}% interval."
        )
    if settings["distance"]:
        velocity, dispersion = (row["median"] for row in findings["population"]["parameters"][:2])
        text += (
            f" The velocity is {velocity:.3g} and the dispersion {dispersion:.2g}, in the "
            f"distance's unit, per {findings['units']['time'] or 'unit of time'}."
        )
    if unexplained := findings["statuses"].get("unexplained"):
        text += f" The population cannot explain {unexplained:,}."
    if not findings["training"]["episodes"]:
        text += " The population is a preset, and the coverage of its intervals is unvalidated."
    if settings["model"] != "advection-dispersion":
        text += " This is a research estimate, not a legal or medical measurement."
    return text


def _episodes(findings: Findings, settings: Settings) -> Section:
    text = (
        f"Estimates, with {100 * settings['level']:g}% intervals. A rate is the peak over the time "
        "to the nearest moment at 5% of it, and is missing where the record has none."
    )
    if settings["method"] == "pooled":
        text += " These are the thesis' bands, which carry only the spread of the parameters."
    if not (settings["signals"] or settings["simulate"]):
        text += " These are the training's own records, so their measured input is drawn too."
        if settings["held_out"]:
            text += f" Held out of the fit: {', '.join(settings['held_out'])}."
    if is_dated := any(row["start"] for row in findings["episodes"]):
        text += " The time of a peak counts from its episode's start."
    units = estimate_units(findings["units"])
    titles = {
        key: title + (f", {units[key]}" if units.get(key) else "")
        for key, title in (STATISTICS | (TRANSPORT if settings["distance"] else {})).items()
    }
    rows = [
        {"Episode": row["episode"]}
        | ({"Start": row["start"]} if is_dated else {})
        | {"Status": ": ".join(filter(None, [row["status"], row["reason"]]))}
        | {title: _interval(row[key]) for key, title in titles.items() if key in row}
        for row in findings["episodes"]
    ]
    caption = (
        "Left: the readings, and the output that the estimated input gives; a reading that is left "
        "out and off the scale is drawn at its edge. Right: that input."
    )
    figures = [
        ("statistics", "Orange marks an episode whose status is not ok."),
        *((f"episodes_{k}", caption) for k in (1, 2, 3)),
    ]
    return Section("Episodes", text, rows, figures)


def _records(findings: Findings) -> Section:
    readings = findings["readings"]
    counts = {
        "Left out as spikes": readings.get("spike"),
        "Left out because the sensor was cold, and so off the body": readings.get("off"),
        "Below the baseline, and counted as noise": findings["below_baseline"],
    }
    text = f"{counted(sum(readings.values()), 'reading')}."
    text += "".join(f" {name}: {count:,}." for name, count in counts.items() if count)
    if findings["episodes"]:
        gap = max(row["longest_gap"] for row in findings["episodes"])
        text += (
            f" The longest gap within an episode is {gap:.2g} "
            f"{findings['units']['time'] or 'units of time'}."
        )
    if findings["statuses"].get("gap"):
        text += " One that could hide a whole rise and fall of the input has the status gap."
    return Section("Records", text, figures=[("records", "How each record was cleaned and cut.")])


def _population(findings: Findings, settings: Settings) -> Section:
    population, training = findings["population"], findings["training"]
    prior, noise = population["input_prior"], population["noise"]
    if training["episodes"]:
        text = (
            f"Fitted to {counted(training['episodes'], 'training episode')}, each with its own "
            "parameters. "
        )
        if training["episodes"] < 3:
            text += "So few say nothing of the spread between episodes, which is assumed. "
        elif settings["folds"] and not findings["validation"]:
            text += "Cross-validation takes four, so the intervals' coverage is unvalidated. "
        if training["outliers"]:
            text += f"Left out as outliers: {', '.join(training['outliers'])}. "
    else:
        stated = ", with the stated gain" if settings["gain"] else ""
        text = f"The preset {settings['population'] or 'wristas'}{stated}. "
    units = findings["units"]
    peak, rise, fall = (
        f"{_amount(format(own['median'], '.2g'), units[key])} (± {own['log_spread']:.2g} in its "
        "logarithm)"
        for own, key in zip(prior.values(), ["input", "time", "time"], strict=True)
    )
    text += (
        f"A usual input peaks at {peak}, rises in {rise} and halves in {fall}; an episode departs "
        "from that as far as its readings demand. A reading's noise is "
        f"{_amount(format(noise['floor'], '.2g'), units['output'])}, together with "
        f"{noise['relative']:.0%} of the signal."
    )
    if pooled := findings["pooled"]:
        text += (
            f" The estimates use the pooled, truncated {pooled['family']} population in place of "
            f"this one: {_pooled(pooled)}."
        )
        text += "".join(f" In {name}: {_pooled(own)}." for name, own in pooled["strata"].items())
    level = f"{100 * settings['level']:g}%"
    titles = {"stratum": "Stratum"} if settings["strata"] else {}
    titles |= {
        "parameter": "Parameter",
        "median": "Median",
        "lower": f"{level} of episodes from",
        "upper": "to",
    }
    rows = [
        {title: row[key] or "all" for key, title in titles.items()}
        for row in population["parameters"]
    ]
    figures = [
        (
            "population",
            f"Left: contours that hold 50%, {level} (bold) and 95% of episodes, and the training "
            f"episodes' own parameters. Right: the kernel, with its {level} band.",
        ),
        ("fits", "Training episodes, from the worst fit to the best."),
    ]
    return Section("Population", text, rows, figures)


def _pooled(fit: Findings) -> str:
    values = ", ".join(f"{name} = {value:.3g}" for name, value in fit["parameters"].items())
    return f"{values}; r₁ = {fit['weights'][0]:.3g} and r₂ = {fit['weights'][1]:.3g}"


def _convergence(findings: Findings) -> Section:
    text = (
        "The whole pooled population at each resolution. The misfit is its mean output's error, as "
        "a share of the training outputs. A parameter that does not settle while the misfit does "
        "is not determined by them."
    )
    return Section("Convergence", text, findings["convergence"])


def _validation(findings: Findings, settings: Settings) -> Section:
    text = (
        f"Each of {findings['validation'][0]['episodes']:,} training episodes was estimated by "
        "methods fitted without it, and compared with its measured input. That has noise too, "
        "which makes the errors a little too large and the coverage a little too small."
    )
    rows = [
        {
            "Statistic": STATISTICS[row["statistic"]],
            "Method": row["method"],
            "Mean error": f"{row['error']:.2g} {findings['units']['time'] or ''}"
            if row["statistic"] == "peak_time"
            else f"{row['error']:.0%}",
            f"Coverage of {100 * settings['level']:g}% intervals": f"{row['coverage']:.0%}",
        }
        for row in findings["validation"]
    ]
    return Section(
        "Cross-validation",
        text,
        rows,
        [("validation", "Held-out estimates against the measurements.")],
    )
