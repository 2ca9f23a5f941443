"""The words of a dynamics study's report."""

from collections.abc import Mapping
from typing import Any

from stochflow.dynamics.findings import Findings, checks
from stochflow.runtime.report import Report, Section

Settings = Mapping[str, Any]


def dynamics_report(findings: Findings, settings: Settings) -> Report:
    sections = [_response(findings), _parts(findings), _modes(findings)]
    return Report(_answer(findings, settings), False, checks(findings), sections, findings)


def _answer(findings: Findings, settings: Settings) -> str:
    (name, own), (low, high) = next(iter(findings["highest"].items())), findings["band"]
    unit = f" {settings['units']}" if settings["units"] else ""
    text = (
        f"From {low:g} to {high:g} Hz, the nominal response of '{name}' peaks at "
        f"{own['frequency']:g} Hz, with {own['nominal']:.3g}{unit}."
    )
    if not findings["is_random"]:
        return f"{text} Nothing is uncertain."
    text += (
        f" There, {100 * settings['level']:g}% of {settings['draws']:,} draws lie between "
        f"{own['lower']:.3g} and {own['upper']:.3g}{unit}."
    )
    shares = {name: part["share"] or 0 for name, part in findings["parts"].items()}
    if len(shares) > 1:
        most = max(shares, key=shares.__getitem__)
        text += f" Over the band, '{most}' adds most to its scatter: {shares[most]:.0%}."
    return text


def _response(findings: Findings) -> Section:
    rows = [
        {
            "Output": name,
            "Nominal peak (Hz)": own["frequency"],
            "Nominal": own["nominal"],
            "Mean": own["mean"],
            "Lower": own["lower"],
            "Upper": own["upper"],
        }
        for name, own in findings["highest"].items()
    ]
    text = (
        "The magnitude of the displacement. The nominal structure has every property at its "
        "mean. Its resonances are "
        "sharper than those of the mean response, so it may leave the band."
    )
    figures = [
        (
            "response",
            "The response over the band. The envelope widens with more draws, and the band does "
            "not.",
        ),
        (
            "probability",
            "Normal probability plots. A normal or lognormal response would follow the line.",
        ),
    ]
    return Section("Response", text, rows, figures)


def _parts(findings: Findings) -> Section:
    rows = [
        {
            "Part": name.replace(" ", "\N{NO-BREAK SPACE}"),
            "Dof": part["dof"],
            "Modes": part["modes"],
            "Rigid": part["rigid_body_modes"],
            "Uncertain": ", ".join(
                [
                    *part["random"],
                    *(f"{key} (δ={value:.3g})" for key, value in part["dispersion"].items()),
                ]
            )
            or None,
            "Dispersion of its FRFs": part["frf_dispersion"] or None,
            "Share of the scatter": f"{part['share']:.1%}" if part["share"] else None,
        }
        for name, part in findings["parts"].items()
    ]
    text = (
        "A part's share is how much the logarithm of the response changes, in mean square, when "
        f"that part alone is drawn again. It is for '{next(iter(findings['highest']))}', and "
        "averaged over the band. "
        "The dispersion of its FRFs is the median over the band."
    )
    figures = [
        ("assembly", "The parts, joints, loads and outputs, in outline."),
        ("contributions", "Each part's share of the scatter."),
        ("dispersions", "The dispersion of each part's own FRFs, at its joints and loads."),
    ]
    return Section("Parts", text, rows, figures)


def _modes(findings: Findings) -> Section:
    labels = {
        "Nominal (Hz)": "frequency",
        "Mean": "mean",
        "Standard deviation": "std",
        "Lower": "lower",
        "Upper": "upper",
    }
    modes = findings["modes"]
    rows = [
        {label: row[key] for label, key in labels.items() if modes[0][key] is not None}
        for row in modes
    ]
    text = (
        f"Without damping. Within the band: {findings['modes_in_band']}. Rigid-body modes: "
        f"{findings['rigid_body_modes']}."
    )
    if any(part["modes"] is None for part in findings["parts"].values()):
        text = "A measured part has no modes, so these are the peaks of the nominal response."
    return Section("Natural frequencies", text, rows)
